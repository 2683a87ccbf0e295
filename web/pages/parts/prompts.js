// What the referee says and asks.

import { app, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { fixes, piece, zoneNamed } from "./board.js";
import { answer } from "./forms.js";
import { emoji, icon } from "./icons.js";
import { photoFinish } from "./lines.js";
import { avatar } from "./players.js";

const PICTURES = { step: "👉", notice: "💡", foul: "✋", question: "🤔" };

/** The press that a prompt is the verdict on, if any. */
export function verdictOf(play, prompt) {
  const last = play.latest[play.latest.length - 1];
  return last?.photo_finish.length && last.text === prompt.text ? last : null;
}

/** What cannot wait comes first, then the steps to take as one list, then reminders. A `docked` action is under the thumb. */
export function prompts(play, players, { answerable = true, docked = false } = {}) {
  const actions = (prompt) => {
    const action = (form) => {
      const guess = form.id === prompt.best_guess;
      return h(
        "button",
        { class: { primary: guess }, "data-action": form.id, onclick: () => answer(play, prompt, form) },
        h("span", form.title, guess && h("small", t("table.best-guess"))),
      );
    };
    const offered = prompt.actions.filter((form) => !(form.at_hand && docked));
    if (!answerable || !offered.length) return null;
    if (app.state.joined) return h(".buttons", offered.map(action));
    return prompt.kind === "question" && h("a.button", { href: "#/join" }, t("table.join-to-answer"));
  };
  // On a phone the board may be out of sight.
  const place = (prompt) =>
    answerable && !prompt.fixes.length && h(".meant-place", zoneNamed(play.id, play.board, prompt.zone));
  const card = (prompt) => {
    const press = verdictOf(play, prompt);
    const picture = press && prompt.kind === "notice" ? "💥" : PICTURES[prompt.kind];
    return h(
      "section.prompt",
      { key: prompt.id, "data-kind": prompt.kind, "data-code": prompt.code, class: { verdict: press } },
      h(
        ".beside",
        h("span.speaker", avatar(players[prompt.seat - 1]), emoji(picture)),
        h("p.grow", prompt.text),
      ),
      photoFinish(play.id, press, players),
      fixes(play.id, prompt.fixes),
      place(prompt),
      h(".ways", answerable && showMe(play.id, prompt.clip, prompt.text), actions(prompt)),
    );
  };
  const step = (prompt) =>
    h(
      "li.stack",
      { "data-code": prompt.code },
      h(
        ".beside",
        avatar(players[prompt.seat - 1]) ?? emoji(PICTURES.step),
        h("p.grow", prompt.text),
        h(
          ".pieces",
          prompt.fixes.map((each) => piece(play.id, each.piece)),
        ),
      ),
      place(prompt),
      actions(prompt),
    );

  const first = play.prompts.filter((prompt) => prompt.urgent || verdictOf(play, prompt));
  const [steps, notices] = ["step", "notice"].map((kind) =>
    play.prompts.filter((prompt) => prompt.kind === kind && !first.includes(prompt)),
  );
  const all = [
    play.card_question && h("p.prompt.beside", { "data-kind": "question" }, emoji("✅❌"), play.card_question),
    ...first.map(card),
    steps.length > 0 && h("ul.prompt.steps", steps.map(step)),
    ...notices.map(card),
  ];
  return h(".prompts", { "aria-live": "polite" }, all.filter(Boolean));
}

export function countdown(play) {
  return (
    play.countdown !== null &&
    h(".countdown", { role: "timer" }, h("b", { key: play.countdown }, play.countdown))
  );
}

/** Nothing, unless that entry of the match on the table has a clip and this phone may see it. */
export function showMe(match, seq, text) {
  const { joined, play } = app.state;
  if (!joined || play?.id !== match || !play.clips.includes(seq)) return null;
  const watch = () => import("./clip.js").then((clip) => clip.watch(play, seq, text));
  return h("button.slim.show-me", { onclick: watch }, icon("play"), t("clip.show"));
}
