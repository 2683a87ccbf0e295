// What the table makes of the camera's picture, for the aiming screens and the camera phone alike.

import { t } from "../core/app.js";
import { h } from "../core/dom.js";
import { icon } from "./icons.js";

/** To lay over the picture. */
export function outlines(found) {
  return h(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
    found.map(({ kind, points }) => h("polygon", { "data-kind": kind, points: points.join(" ") })),
  );
}

/** The one thing to change next, or that there is none. */
export function verdict([step]) {
  return h(
    "p.row.card.verdict-row",
    { "data-state": step ? "warning" : "ok", role: "status" },
    icon(step ? "warning" : "check"),
    h("b.grow", step ?? t("aim.good")),
  );
}
