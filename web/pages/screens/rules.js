// The rules: on one screen for the game that is on, and with pictures for any game.

import { Fetched } from "../core/api.js";
import { app, range, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { fold, message, oneOf, pending } from "../parts/controls.js";
import {
  gameCards,
  games,
  levelControls,
  levelName,
  mostPlayers,
  optionControl,
  otherOptions,
  shelf,
  startPath,
  usualOptions,
} from "../parts/games.js";
import { icon } from "../parts/icons.js";
import { rulebook } from "../parts/rulebook.js";

// How far text may shrink to fit one screen.
const SMALLEST = 0.8;

export function rulesScreen() {
  return () => {
    const { play, finished } = app.state;
    if (!play || finished) {
      return { title: t("tab.rules"), content: [h("h2.ask", t("rules.which-game")), gameCards("learn")] };
    }
    return {
      title: play.title,
      smallest: SMALLEST,
      content: [
        h("a.button.slim", { href: `#/learn/${play.game}` }, icon("rules"), t("rules.pictures")),
        h(
          "ol.card.aid",
          play.aid.map((rule) => h("li", rule)),
        ),
      ],
    };
  };
}

export function learnScreen(gameId) {
  const fetched = new Fetched();
  const play = app.state.play?.game === gameId ? app.state.play : null;
  let players = play?.players.length;
  let options = play && { ...play.options };
  return () => {
    const game = games()?.find((each) => each.id === gameId);
    const frame = { title: game?.title ?? t("tab.rules"), back: "rules" };
    if (!game) return { ...frame, content: games() ? message("🙈", t("error.missing")) : pending(shelf) };
    options ??= usualOptions(game);
    const most = mostPlayers(game, options);
    players = Math.min(players ?? Math.floor((game.least + most) / 2), most);
    const counts = range(game.least, most).map((value) => ({ value, label: value }));
    const level = levelName(game, options);
    const running = play && !app.state.finished;
    return {
      ...frame,
      content: [
        fold(
          [t("rules.for", { count: players }), level && h("small", level)],
          oneOf(t("rules.how-many"), counts, players, (count) => (players = count)),
          levelControls(game, options),
          otherOptions(game).map((option) => optionControl(option, options)),
        ),
        rulebook(fetched, game.id, players, options, running ? Math.min(play.first_seat, players) : null),
        !running && h("a.button.primary", { href: `#/${startPath(game, options)}` }, t("start.go")),
      ],
    };
  };
}
