// Where the camera phone goes.

import { t } from "../core/app.js";
import { h } from "../core/dom.js";

export function standDrawing() {
  return h("figure.stand", h("img", { src: "/pages/stand.svg", alt: "" }), h("figcaption", t("camera.place")));
}
