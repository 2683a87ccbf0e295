// The panel that slides up over a screen for one small decision.

import { icon } from "../parts/icons.js";
import { goInstead, redraw, t } from "./app.js";
import { h, patch } from "./dom.js";
import { holdTaps } from "./taps.js";

const dialog = document.getElementById("sheet");
let current = null;
let opened = 0;
let cameFrom = null;
// A sheet adds a step to the browser's history, so that Back closes it. This is that step's address.
let ownStep = history.state?.sheet ? location.hash : null;

/** `applies` closes it once it is false, as when another phone has answered first. */
export function openSheet(title, render, applies = () => true) {
  current = { title, render, applies, key: ++opened };
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  ownStep = location.hash;
  holdTaps();
  redraw();
}

export function closeSheet() {
  current = null;
  redraw();
}

/** Leaves a screen whose subject is gone, with its sheet's step, so that Back returns to neither. */
export function leaveFor(path) {
  const steps = history.state?.sheet ? 1 : 0;
  ownStep = null;
  if (cameFrom === `#/${path}`) return history.go(-1 - steps);
  if (!steps) return goInstead(path);
  addEventListener("popstate", () => goInstead(path), { once: true });
  return history.back();
}

/** Ask before something that cannot be undone. `action` resolves to whether it was done. */
export function confirmFirst(title, text, action, applies) {
  const render = () => [
    h("p", text),
    h(
      ".buttons",
      h("button", { onclick: closeSheet }, t("cancel")),
      h("button.primary", { onclick: () => action().then(closeSheet) }, title),
    ),
  ];
  openSheet(title, render, applies);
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
  if (!current && dialog.open) {
    dialog.close();
    // Its buttons lay over the tabs.
    holdTaps();
  }
}

addEventListener("hashchange", ({ oldURL }) => (cameFrom = new URL(oldURL).hash));
dialog.addEventListener("cancel", closeSheet);
dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());

// A sheet that was closed by a tap leaves its step behind, and Back passes over it.
addEventListener("popstate", () => {
  const leftOwnStep = ownStep === location.hash && !history.state?.sheet;
  ownStep = history.state?.sheet ? location.hash : null;
  if (leftOwnStep && current) closeSheet();
  else if (leftOwnStep) history.back();
});
