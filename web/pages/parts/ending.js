// A finished match: the winner, the evening so far, and what to play next.

import { command, Fetched, url } from "../core/api.js";
import { app, listed, storedVersion, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { bgStatsLink, endOf } from "./bg-stats.js";
import { hasReview, reviewButton } from "./coaching.js";
import { games, stepOf, stepOptions } from "./games.js";
import { icon } from "./icons.js";
import { clock } from "./lines.js";
import { avatar, isComputer, seated } from "./players.js";

// A longer break between two matches begins a new evening.
const BREAK_MS = 3 * 3600 * 1000;
const CONFETTI = 16;

const [matches, records] = [new Fetched(), new Fetched()];

export function celebration(play, players, { answerable = app.state.joined } = {}) {
  const winners = play.winners.map((seat) => players[seat - 1]);
  const names = listed(winners.map((winner) => winner.name));
  const alone = play.clock_s === null ? t("table.well-played") : t("table.time", { time: time(play.clock_s) });
  const recent = (app.state.joined && matches.get(url("matches"), storedVersion())?.matches) || [];
  return h(
    "section.card.celebration",
    { role: "status" },
    h(
      ".confetti",
      { "aria-hidden": true },
      Array.from({ length: CONFETTI }, (_, index) => h("i", { style: `--n: ${index}` })),
    ),
    h(".podium", winners.map(avatar)),
    h("h2", players.length > 1 ? t("table.wins", { names, count: winners.length }) : alone),
    players.length > 1 ? standings(recent) : bestTime(play),
    answerable && whatNext(play, players, recent),
  );
}

function time(seconds) {
  return clock(seconds * 1000);
}

function bestTime(play) {
  if (!app.state.joined || play.clock_s === null) return null;
  if (!play.whole_run) return h("p.soft", t("table.no-record"));
  const [{ id }] = play.players;
  if (!id) return h("p.soft", t("table.guest-time"));
  const all = records.get(url("records"), storedVersion());
  const best = records.fresh && all?.find((each) => each.player === id && each.game === play.game && !each.with_computer)?.best_s;
  if (!Number.isInteger(best)) return null;
  return h("p.best", play.clock_s <= best ? t("table.new-best") : t("table.best", { time: time(best) }));
}

/** Wins in the finished matches since the last long break, once there are two. */
function standings(newestFirst) {
  const first = newestFirst.findIndex((match, index) => {
    const before = newestFirst[index + 1];
    return !before || !(Math.abs(Date.parse(match.started) - endOf(before)) < BREAK_MS);
  });
  const evening = newestFirst
    .slice(0, first + 1)
    .filter((match) => match.winners.length && match.players.length > 1);
  if (evening.length < 2) return null;
  const tally = new Map();
  for (const match of evening) {
    for (const player of seated(match.players)) {
      const key = (!isComputer(player) && player.id) || player.name;
      if (!tally.has(key)) tally.set(key, { player, wins: 0 });
      if (match.winners.includes(player.seat)) tally.get(key).wins += 1;
    }
  }
  const row = ({ player, wins }) => h("li.result", avatar(player), h("span.name", player.name), h("b", wins));
  return h(
    "section.evening",
    h("h3", t("table.evening", { count: evening.length })),
    h("ol.results", [...tally.values()].sort((a, b) => b.wins - a.wins).map(row)),
  );
}

function whatNext(play, players, recent) {
  const starter = players[play.first_seat % players.length];
  const again = (changes) => () =>
    command("start", {
      game: play.game,
      players: play.players.map((player) => player.id),
      replaces: play.id,
      options: { ...play.options, ...changes },
      first_seat: starter.seat,
    });
  const game = games()?.find((each) => each.id === play.game);
  const step = game ? stepOf(game, play.options) : -1;
  const harder = step >= 0 && game.steps_up[step + 1];
  const summary = recent.find((each) => each.id === play.id && each.winners.length);
  return h(
    ".stack",
    h(
      "button.primary",
      { onclick: again({}) },
      icon("waiting"),
      h("span", t("table.rematch"), !play.takes_presses && h("small", t("table.begins", starter))),
    ),
    Object.keys(play.longer).length > 0 && h("button", { onclick: again(play.longer) }, t("table.longer")),
    harder && h("button", { onclick: again(stepOptions(game, harder)) }, t("table.step-up", harder)),
    hasReview(play.game) && reviewButton(play.id, players),
    h(
      ".buttons",
      h("a.button", { href: "#/start" }, t("table.new-game")),
      h("a.button", { href: `#/match/${encodeURIComponent(play.id)}` }, t("table.look-back")),
      summary && bgStatsLink(summary),
    ),
  );
}
