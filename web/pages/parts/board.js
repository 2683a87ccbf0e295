// Scores, zones and pieces. `owner` is the match or game whose printed pieces are meant.

import { app, listed, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { emoji, icon } from "./icons.js";
import { avatar } from "./players.js";

// Of scores: large ones, and compact ones.
const [MOST_COLUMNS, MOST_IN_A_ROW] = [3, 4];

export function faceAddress(owner, face) {
  return `/api/faces/${encodeURIComponent(owner)}/${encodeURIComponent(face)}.svg`;
}

export function piece(owner, { face, label, buried, meant }) {
  return h("img.piece", {
    src: faceAddress(owner, face),
    alt: buried ? t("table.buried", { piece: label }) : label,
    class: { buried, meant },
  });
}

export function pieces(owner, shown, style = "row") {
  return h(
    ".pieces",
    { "data-style": style },
    shown.map((each) => piece(owner, each)),
  );
}

/** Two wide cards fit side by side, or three narrow ones. Rows are as full as they can be. */
function layoutFor(count) {
  const columns = Math.ceil(count / Math.ceil(count / MOST_COLUMNS));
  return { style: `--columns: ${columns}`, class: { narrow: columns === MOST_COLUMNS, many: count > MOST_IN_A_ROW } };
}

/** `badge` may add a word to a player's card, and `link` make it lead somewhere. */
export function scores(players, points, { active, winners = [], teams = [], badge, link } = {}) {
  const card = (player) => {
    const won = winners.includes(player.seat);
    const turn = !winners.length && player.seat === active;
    const score = points[player.seat - 1];
    return h(
      link ? "a.score" : ".score",
      { href: link?.(player), "data-colour": player.colour, class: { turn, won } },
      avatar(player),
      h("span.name", player.name),
      h("b.points", { key: score, class: { long: String(score).length > 2 } }, score),
      won && h("span.flag", { role: "img", "aria-label": t("table.winner") }, "👑"),
      turn && h("span.flag", { role: "img", "aria-label": t("table.turn") }, "👇"),
      badge?.(player),
    );
  };
  return h(
    "section.scoreboard",
    { "aria-label": t("table.scores") },
    h(".scores", layoutFor(players.length), players.map(card)),
    teamTotals(players, points, teams),
  );
}

export function teamTotal(seats, points) {
  return seats.reduce((sum, seat) => sum + points[seat - 1], 0);
}

export function teamTotals(players, points, teams) {
  const team = (seats) => {
    const members = seats.map((seat) => players[seat - 1]);
    return h(
      ".team",
      members.map(avatar),
      h("span.unseen", t("table.team", { names: listed(members.map((member) => member.name)) })),
      h("b", teamTotal(seats, points)),
    );
  };
  return teams.length > 0 && h(".teams", teams.map(team));
}

// Within a match, pieces of one name look alike. So twenty copies of a bean are one download, not twenty.
const firstOfName = new Map();

function lookalike(owner, shown) {
  const name = `${owner} ${shown.label}`;
  if (!firstOfName.has(name)) firstOfName.set(name, shown.face);
  return { ...shown, face: firstOfName.get(name) };
}

/** `spots` holds the attributes of a button for each piece or zone that can be tapped. */
function zone(owner, view, spots = new Map()) {
  const visible = view.style === "pile" ? view.pieces.slice(-1) : view.pieces;
  const shown = visible.map((each) => lookalike(owner, each));
  const count = view.count ?? (view.style === "pile" ? view.pieces.length : null);
  const whole = spots.get(`${view.name} null`);
  const tappable = (each, index) => {
    const spot = !whole && spots.get(`${view.name} ${index + view.pieces.length - shown.length}`);
    return spot ? h("button.spot", spot, piece(owner, each)) : piece(owner, each);
  };
  const lying = h(".pieces", { "data-style": view.style }, shown.map(tappable));
  return h(
    whole ? "button.zone.spot" : ".zone",
    { "data-zone": view.name, "data-style": view.style, class: { meant: view.meant }, ...whole },
    view.meant && h("span.flag", { role: "img", "aria-label": t("table.here") }, "👇"),
    h(".zone-title", view.title),
    shown.length > 0
      ? h(".beside", lying, count !== null && h("b.count", count))
      : h(
          ".slot",
          { class: { heap: count > 0 } },
          count === null ? h("span.unseen", t("table.empty")) : h("b", count),
        ),
    view.note && h("small", view.note),
  );
}

/** A zone by itself, for beside a prompt that is about it. */
export function zoneNamed(owner, board, name) {
  const view = board.zones.find((each) => each.name === name);
  return view && zone(owner, view);
}

export function sharedZones(owner, board, spots) {
  const shared = board.zones.filter((each) => each.seat === null);
  return (
    (shared.length > 0 || board.facts.length > 0) &&
    h(
      "section.card.shared",
      shared.length > 0 &&
        h(
          ".zones",
          shared.map((each) => zone(owner, each, spots)),
        ),
      board.facts.length > 0 &&
        h(
          "ul.facts",
          board.facts.map((fact) => h("li", fact)),
        ),
    )
  );
}

export function seatZones(owner, board, player, spots) {
  const own = board.zones.filter((each) => each.seat === player.seat);
  return (
    own.length > 0 &&
    h(
      "section.card.seat",
      { "data-colour": player.colour },
      h("h2.beside", avatar(player), h("span.name", player.name)),
      h(
        ".zones",
        own.map((each) => zone(owner, each, spots)),
      ),
    )
  );
}

export function headline(board, players) {
  return h(
    ".headline",
    { role: "status" },
    avatar(players[board.active_seat - 1]) ?? emoji("💬"),
    h("p", app.state.access === "stranger" ? t("table.scores-only") : board.headline),
  );
}

/** The picture of a foul: these pieces go from here to there. Those that go the same way share an arrow. */
export function fixes(owner, all) {
  const ways = new Map();
  for (const { piece: shown, source, target } of all) {
    const way = JSON.stringify([source, target]);
    ways.set(way, { source, target, moved: [...(ways.get(way)?.moved ?? []), shown] });
  }
  return [...ways.values()].map(({ source, target, moved }) =>
    h(
      ".fix",
      {
        role: "img",
        "aria-label": t("table.fix", { piece: listed(moved.map((each) => each.label)), source, target }),
      },
      h(".place", pieces(owner, moved), h("small", source)),
      icon("arrow"),
      h(".place.target", pieces(owner, moved), h("small", target)),
    ),
  );
}
