// The paper that this phone's owner prints on.

import { download, url } from "../core/api.js";
import { prefer, preferences, t } from "../core/app.js";
import { oneOf } from "./controls.js";

const PAPERS = [
  { value: "a4", label: "A4" },
  { value: "letter", label: "Letter" },
];

export function paperChoice() {
  return oneOf(t("kit.paper"), PAPERS, preferences.paper, (paper) => prefer({ paper }));
}

export function pdf(order) {
  return download(url("kit"), { paper: preferences.paper, ...order });
}
