// What the referee says and asks.

import { app, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { fix } from "./board.js";
import { answer } from "./forms.js";
import { emoji } from "./icons.js";
import { avatar } from "./players.js";

const PICTURES = { step: "👉", notice: "💡", foul: "✋", question: "🤔" };
// More arrows than this are no longer a picture that a child can follow; the rest come as these are done.
const MOST_FIXES = 3;

export function prompts(play, players, { answerable = true } = {}) {
  const card = (prompt) => {
    const action = (form) => {
      const guess = form.id === prompt.best_guess;
      return h("button", { class: { primary: guess }, "data-action": form.id, onclick: () => answer(play, prompt, form) },
        h("span", form.title, guess && h("small", t("table.best-guess"))));
    };
    const actions = app.state.joined
      ? h(".buttons", prompt.actions.map(action))
      : h("a.button", { href: "#/join" }, t("table.join-to-answer"));
    return h("section.prompt", { key: prompt.id, "data-kind": prompt.kind, "data-code": prompt.code },
      h(".beside",
        h("span.speaker", avatar(players[prompt.seat - 1]), emoji(PICTURES[prompt.kind])),
        h("p.grow", prompt.text)),
      prompt.fixes.slice(0, MOST_FIXES).map((each) => fix(play.id, each)),
      answerable && prompt.actions.length > 0 && actions);
  };
  return h(".prompts", { "aria-live": "polite" }, play.prompts.map(card));
}

export function countdown(play) {
  return play.countdown !== null && h(".countdown", { role: "timer" }, h("b", { key: play.countdown }, play.countdown));
}
