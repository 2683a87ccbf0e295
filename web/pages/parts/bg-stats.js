// Hands a finished match to the app BG Stats. Nothing leaves the table until somebody taps the link.
// Its description: https://www.bgstatsapp.com/support/push-plays-to-bg-stats-from-other-apps-or-websites/

import { t } from "../core/app.js";
import { h } from "../core/dom.js";
import { teamTotal } from "./board.js";
import { games } from "./games.js";
import { isComputer } from "./players.js";

const ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data=";

/** In ms. A match from before version 0.3 has only its playing time to go by. */
export function endOf({ started, ended, duration_ms: ms }) {
  return Date.parse(ended) || Date.parse(started) + ms;
}

export function bgStatsLink(summary) {
  const { id, game, title, players, scores, winners, teams } = summary;
  const takesTurns = !games()?.find((each) => each.id === game)?.takes_presses;
  // Partners share a rank. A winner may have no more points than a loser, after a tie is broken.
  const sides = teams.length ? teams : players.map((_, index) => [index + 1]);
  const standing = (side) => (winners.includes(side[0]) ? Infinity : teamTotal(side, scores));
  const rank = (seat) => {
    const own = standing(sides.find((side) => side.includes(seat)));
    return 1 + sides.filter((side) => standing(side) > own).length;
  };
  const result = (player, index) => ({
    name: player.name,
    // The app remembers whom each id stands for, and the next match's guest is somebody else.
    sourcePlayerId: isComputer(player) ? player.name : player.id || `${id}-guest-${index + 1}`,
    startPlayer: takesTurns && summary.first_seat === index + 1,
    score: scores[index],
    rank: rank(index + 1),
    winner: winners.includes(index + 1),
  });
  const ended = new Date(endOf(summary) || Date.now());
  const play = {
    sourceName: "Table Companion",
    sourcePlayId: id,
    // When it ended, in UTC, as "2026-01-31 18:30:00".
    playDate: ended.toISOString().slice(0, 19).replace("T", " "),
    durationMin: Math.max(1, Math.round(summary.duration_ms / 60_000)),
    game: { name: title, sourceGameId: game, highestWins: true, noPoints: false },
    players: players.map(result),
  };
  const href = ADDRESS + encodeURIComponent(JSON.stringify(play));
  return h("a.button", { href, target: "_blank", rel: "noreferrer" }, t("history.bg-stats"));
}
