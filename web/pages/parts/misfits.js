// Sends a correction, and asks what becomes of the later moves that no longer fit.

import { asSeen, command } from "../core/api.js";
import { app, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { closeSheet, openSheet } from "../core/sheet.js";

/** Like `command`. If the table asks first, it resolves to false and a sheet takes over. */
export function sendCorrection(name, fields, refused) {
  const seen = asSeen(app.state.play);
  return command(name, { ...fields, ...seen }, (error) =>
    error.misfits ? ask(error, name, { ...fields, ...seen }) : refused(error),
  );
}

/** The answer names the state that was asked about, so a move that came since is never taken back unseen. */
function ask({ misfits, misfits_may_stand: mayStand }, name, fields) {
  const count = misfits.length;
  const choose = (later) => () => command(name, { ...fields, later }).then(closeSheet);
  openSheet(
    t("moves.correct"),
    () => [
      h("p", { role: "alert" }, t("moves.misfits", { count })),
      h(
        "ol.menu.misfits",
        misfits.map(({ text }) => h("li", h(".row", text))),
      ),
      h(
        ".dock",
        mayStand && h("button.primary", { onclick: choose("let-stand") }, t("moves.misfits-keep", { count })),
        h("button", { onclick: choose("take-back") }, t("moves.misfits-take-back", { count })),
        h("button", { onclick: closeSheet }, t("cancel")),
      ),
    ],
    () => app.state.play?.id === fields.match,
  );
}
