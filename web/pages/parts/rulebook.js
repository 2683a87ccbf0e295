// A game's rules with pictures, and the lesson of a guided game.

import { command, url } from "../core/api.js";
import { app, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { pieces } from "./board.js";
import { fold, pending } from "./controls.js";
import { icon } from "./icons.js";
import { matPlan } from "./mat-plan.js";

// So few are drawn larger.
const FEW_PIECES = 4;

/** `fetched` belongs to the caller, and keeps the rules between drawings. */
export function rulebook(fetched, game, players, options, firstSeat) {
  const query = { players, options: JSON.stringify(options), first_seat: firstSeat };
  const chapters = fetched.get(url(["games", game, "rules"], query));
  const chapter = ({ title, rules }) =>
    h(
      "section.chapter.stack",
      h("h2", title),
      h(
        "ol.stack",
        rules.map((each) => h("li.card.rule", rule(game, each))),
      ),
    );
  return chapters ? chapters.map(chapter) : pending(fetched);
}

export function lesson(play, players, { answerable = app.state.joined } = {}) {
  if (!play.lesson) return null;
  const { number, steps } = play.lesson;
  const skip = (fields) => () => command("skip-lesson", { match: play.id, ...fields });
  return h(
    "section.prompt.lesson.rule",
    { key: number, role: "status" },
    steps > 0 && h("small", t("guide.step", { number, steps })),
    rule(play.id, play.lesson.rule, players, !steps && h("b.example", t("guide.example"))),
    answerable &&
      h(
        ".buttons",
        play.earlier_lesson &&
          h("button.round", { onclick: () => goBack(play), "aria-label": t("guide.back") }, icon("back")),
        h("button", { onclick: skip({}) }, t("guide.stop")),
        h("button.primary", { onclick: skip({ number }) }, steps > 0 ? t("done") : t("guide.understood")),
      ),
  );
}

/** Between a guided game's lessons. */
export function lastLesson(play) {
  const offered = app.state.joined && play.earlier_lesson && !play.lesson;
  return offered && h("button.slim", { onclick: () => goBack(play) }, icon("rules"), t("guide.again"));
}

function goBack(play) {
  return command("recall-lesson", { match: play.id, number: play.lesson?.number });
}

function rule(owner, { text, picture, mats, side_plan: side }, players = [], label = null) {
  const group = (each) =>
    h(
      ".group",
      each.follows && icon("arrow"),
      h("figure", pieces(owner, each.pieces, each.style), each.caption && h("figcaption", each.caption)),
    );
  const few = picture.flatMap((each) => each.pieces).length <= FEW_PIECES;
  return [
    h("p", text),
    picture.length > 0 && h(".picture", { class: { few } }, label, picture.map(group)),
    mats.length > 0 && matPlan(side ?? { mats }, players),
    side && fold(t("rules.from-above"), matPlan({ mats }, players)),
  ];
}
