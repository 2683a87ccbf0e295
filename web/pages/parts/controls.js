// Small things that many screens use.

import { toast } from "../core/api.js";
import { redraw, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { emoji, icon } from "./icons.js";

/** One of several. Each choice is {value, label}; the chosen one has a tick as well as a colour. */
export function oneOf(legend, choices, chosen, choose, { help, stacked } = {}) {
  const option = ({ value, label }) =>
    h(
      "button.choice",
      { type: "button", "aria-pressed": value === chosen, onclick: () => (choose(value), redraw()) },
      label,
      value === chosen && h("span.tick", icon("check")),
    );
  return h(
    "fieldset",
    h("legend", legend),
    help && h("p.soft", help),
    h(".choices.even", { class: { stacked } }, choices.map(option)),
  );
}

export function toggle(label, help, on, set) {
  return h(
    "button.toggle",
    { type: "button", role: "switch", "aria-checked": on, onclick: () => (set(!on), redraw()) },
    h("span.grow", h("b", label), help && h("small", help)),
    h("span.track", h("span.knob", on && icon("check"))),
  );
}

/** A row of a menu: a link for a path, a button for a function. */
export function menuRow(picture, title, note, target) {
  const content = [emoji(picture), h("span.grow", h("b", title), note && h("small", note)), icon("next")];
  return typeof target === "string"
    ? h("a.row", { href: `#/${target}` }, content)
    : h("button.row", { onclick: target }, content);
}

export function message(picture, title, ...rest) {
  return h("section.message", picture && emoji(picture), h("h2", title), rest);
}

export function fold(title, ...content) {
  return h("details.card", h("summary", h("span.grow", title), icon("next")), h(".stack", content));
}

/** What stands in for Fetched data until it is there. */
export function pending(...fetched) {
  const failed = fetched.find((each) => each.error);
  if (!failed) return h("p.pending", icon("waiting"), t("loading"));
  return message("🙈", failed.error.message, h("button", { onclick: () => failed.again() }, t("try-again")));
}

/** Slow work behind a button, which says so meanwhile. */
export class Errand {
  #running = null;

  button(selector, label, work) {
    const onclick = async () => {
      this.#running = label;
      redraw();
      await work().catch((error) => toast(error.message));
      this.#running = null;
      redraw();
    };
    const content = this.#running === label ? h("span.pending", icon("waiting"), t("loading")) : label;
    return h(selector, { onclick, disabled: this.#running !== null }, content);
  }
}
