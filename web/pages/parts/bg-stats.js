// Hands a finished match to the app BG Stats. Nothing leaves the table until somebody taps the link.
// Its description: https://www.bgstatsapp.com/support/push-plays-to-bg-stats-from-other-apps-or-websites/

import { t } from "../core/app.js";
import { h } from "../core/dom.js";
import { games } from "./games.js";

const ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data=";

export function bgStatsLink(summary) {
  const { id, game, title, players, scores, winners } = summary;
  const takesTurns = !games()?.find((each) => each.id === game)?.takes_presses;
  // A winner may have fewer points than a loser: in a team, or after a tie is broken.
  const standing = (index) => (winners.includes(index + 1) ? Infinity : scores[index]);
  const result = (player, index) => ({
    name: player.name,
    // The app remembers whom each id stands for, and the next match's guest is somebody else.
    sourcePlayerId: player.id || `${id}-guest-${index + 1}`,
    startPlayer: takesTurns && summary.first_seat === index + 1,
    score: scores[index],
    rank: 1 + players.filter((_, other) => standing(other) > standing(index)).length,
    winner: winners.includes(index + 1),
  });
  const ended = new Date(Date.parse(summary.started) + summary.duration_ms || Date.now());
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
