// A game's rules with pictures, and the lesson of a guided game.

import { command, url } from "../core/api.js";
import { app, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { pieces } from "./board.js";
import { pending } from "./controls.js";
import { icon } from "./icons.js";

const MARGIN_MM = 12;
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

function rule(owner, { text, picture, mats }, players = [], label = null) {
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
    mats.length > 0 && matsOnTable(mats, players),
  ];
}

function matsOnTable(mats, players) {
  const reach = (axis) =>
    mats.flatMap((mat) => {
      const upright = mat.turned_deg % 180 === 0;
      const half = ((axis === "x") === upright ? mat.width : mat.height) / 2 + MARGIN_MM;
      return [mat[axis] - half, mat[axis] + half];
    });
  const [left, top] = ["x", "y"].map((axis) => Math.min(...reach(axis)));
  const size = [Math.max(...reach("x")) - left, Math.max(...reach("y")) - top];
  const sheet = ({ label, seat, x, y, turned_deg: turned, width, height }) =>
    h(
      "g",
      {
        transform: `translate(${x} ${y})`,
        "data-colour": seat && (players[seat - 1]?.colour ?? app.page.colours[seat - 1]),
      },
      h("rect", { x: -width / 2, y: -height / 2, width, height, rx: 14, transform: `rotate(${turned})` }),
      seat && h("text.number", { y: -28 }, seat),
      h("text", { y: seat ? 45 : 0 }, label),
    );
  return h(
    "svg.mats",
    { viewBox: [left, top, ...size].join(" "), role: "img", "aria-label": t("rules.mats") },
    mats.map(sheet),
  );
}
