// The panel that slides up over a screen for one small decision.

import { icon } from "../parts/icons.js";
import { redraw, t } from "./app.js";
import { h, patch } from "./dom.js";
import { holdTaps } from "./taps.js";

const dialog = document.getElementById("sheet");
let current = null;
let opened = 0;

/** `applies` closes it once it is false, as when another phone has answered first. */
export function openSheet(title, render, applies = () => true) {
  current = { title, render, applies, key: ++opened };
  holdTaps();
  redraw();
}

export function closeSheet() {
  current = null;
  redraw();
}

/** Ask before something that cannot be undone. `action` resolves to whether it was done. */
export function confirmFirst(title, text, action) {
  openSheet(title, () => [
    h("p", text),
    h(
      ".buttons",
      h("button", { onclick: closeSheet }, t("cancel")),
      h("button.primary", { onclick: () => action().then(closeSheet) }, title),
    ),
  ]);
}

export function drawSheet() {
  if (!current?.applies()) current = null;
  const close = h("button.round", { onclick: closeSheet, "aria-label": t("close") }, icon("close"));
  patch(
    dialog,
    current &&
      h(
        ".sheet",
        { key: current.key },
        h(".sheet-head", h("h2", { id: "sheet-title" }, current.title), close),
        current.render(),
      ),
  );
  if (current && !dialog.open) dialog.showModal();
  if (!current && dialog.open) dialog.close();
}

dialog.addEventListener("cancel", closeSheet);
dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
