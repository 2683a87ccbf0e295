// Starting a match: the game, who plays, and how.

import { command, Fetched } from "../core/api.js";
import { app, changing, go, prefer, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { openSheet } from "../core/sheet.js";
import { speakAtThisTable } from "../core/voice.js";
import { computerControl, isComputerId, NEW_COMPUTER, playsGame } from "../parts/computer.js";
import { fold, menuRow, message, oneOf, pending } from "../parts/controls.js";
import {
  gameCards,
  games,
  interrupt,
  levelControls,
  mostPlayers,
  optionControl,
  optionsFrom,
  otherOptions,
  rememberKit,
  shelf,
  usualOptions,
} from "../parts/games.js";
import { emoji, icon } from "../parts/icons.js";
import { avatar, editPlayer, isComputer, savedPlayers, seated } from "../parts/players.js";
import { rulebook } from "../parts/rulebook.js";

const GUEST = "";

/** With `teach`, the guided game is the one on offer. */
export function startScreen(gameId, handedOver, { teach = false } = {}) {
  if (!gameId)
    return () => ({
      title: t("table.new-game"),
      back: "",
      content: [h("h2.ask", t("start.which-game")), gameCards("start")],
    });

  const [saved, book] = [new Fetched(), new Fetched()];
  // Were it read at the tap, a second phone on this screen would replace the match that the first just began.
  let replaces = app.state.match;
  let chosen = null;
  let options = null;
  let firstSeat = 1;
  let known = new Set();

  const start = async (game, guided) => {
    if (guided || (chosen.some(isComputerId) && !game.takes_presses)) speakAtThisTable();
    const first = Math.min(firstSeat, chosen.length);
    const started = await command("start", {
      game: game.id,
      players: chosen,
      replaces,
      options,
      first_seat: first,
      guided,
    });
    replaces = app.state.match;
    if (!started) return;
    prefer({ players: chosen });
    rememberKit(game.id, options.starter);
    go("");
  };
  const startButton = (selector, label, game, guided) => {
    const { play } = app.state;
    const begin = () => start(game, guided);
    // After a restart, "resume or new?" was the question.
    const asks = play?.latest.length && !play.resumed;
    const onclick = () => (asks ? interrupt(t("table.new-game"), begin) : begin());
    return h(selector, { disabled: chosen.length < game.least || chosen.every(isComputerId), onclick }, label);
  };
  const readRules = (game) =>
    openSheet(t("rules.pictures"), () => {
      const players = Math.min(Math.max(game.least, chosen.length), mostPlayers(game, options));
      return rulebook(book, game.id, players, options, Math.min(firstSeat, players));
    });

  const seats = (game, players) => {
    const seat = (player, index) =>
      h(
        "button.place-card",
        {
          "data-colour": player.colour,
          "aria-label": t("start.leave", player),
          onclick: changing(() => chosen.splice(index, 1)),
        },
        h("span.seat-number", player.seat),
        avatar(player),
        h("span.name", player.name),
        icon("close"),
      );
    const free = Array.from({ length: Math.max(0, game.least - players.length) }, (_, index) =>
      h(".place-card.free", h("span.seat-number", players.length + index + 1), t("start.free-seat")),
    );
    return h(".place-cards", players.map(seat), free);
  };

  const bench = (game, everyone) => {
    const sit = (id) => changing(() => chosen.push(id));
    const create = () => editPlayer(null, saved, (id) => chosen.push(id));
    return h(
      ".choices",
      everyone
        .filter((player) => !chosen.includes(player.id))
        .map((player) =>
          h("button.choice", { onclick: sit(player.id) }, avatar(player), h("span.name", player.name)),
        ),
      h("button.choice", { onclick: create }, icon("plus"), t("players.new")),
      h("button.choice", { onclick: sit(GUEST) }, icon("plus"), t("start.guest")),
      game.computer_levels.length > 0 &&
        h("button.choice", { onclick: sit(NEW_COMPUTER) }, emoji("🤖"), t("computer.add")),
    );
  };

  const rules = (game, players) => {
    const optionControls = (prominent) =>
      otherOptions(game)
        .filter((option) => option.prominent === prominent)
        .map((option) => optionControl(option, options));
    const starters = players.map((player) => ({ value: player.seat, label: player.name }));
    return [
      levelControls(game, options),
      h("button.slim", { onclick: () => readRules(game) }, icon("rules"), t("rules.pictures")),
      optionControls(true),
      fold(
        t("start.more-options"),
        !game.takes_presses &&
          players.length > 1 &&
          oneOf(t("start.who-begins"), starters, firstSeat, (seat) => (firstSeat = seat)),
        optionControls(false),
      ),
    ];
  };

  return () => {
    const everyone = savedPlayers(saved);
    const game = games()?.find((each) => each.id === gameId);
    const frame = { title: game?.title ?? t("table.new-game"), back: "start" };
    if (!everyone || !games()) return { ...frame, content: pending(saved, shelf) };
    if (!game) return { ...frame, content: message("🙈", t("error.missing")) };

    const find = (id) => everyone.find((player) => player.id === id);
    const { play, finished } = app.state;
    chosen ??= (play?.players.map((player) => player.id) ?? preferences.players)
      .filter((id) => id === GUEST || find(id) || playsGame(id, game))
      .slice(0, game.most);
    if (handedOver) options ??= optionsFrom(game, handedOver);
    options ??= play?.game === game.id ? { ...play.options } : usualOptions(game);
    // Somebody may have been deleted on another phone. One who was just made is not in the list yet.
    const listedBefore = known;
    known = new Set(everyone.map((player) => player.id));
    chosen = chosen.filter((id) => find(id) || !listedBefore.has(id));
    const unsaved = (id) => (isComputerId(id) ? { name: t("computer.add"), animal: "robot" } : { name: t("start.guest") });
    const players = seated(chosen.map((id) => find(id) ?? unsaved(id)));
    const label = (guided) => (guided ? t("start.guided") : t("start.go"));
    const lacking = game.least - chosen.length;
    const ready = chosen.every(isComputerId) ? t("computer.needs-a-person") : label(teach);
    return {
      ...frame,
      content: [
        h("h2.ask", t("start.who")),
        seats(game, players),
        chosen.length < mostPlayers(game, options) && bench(game, everyone),
        players
          .filter(isComputer)
          .map(({ seat }) => computerControl(game, seat, chosen[seat - 1], (id) => (chosen[seat - 1] = id))),
        rules(game, players),
        play && !finished && h("p.soft", t("start.unfinished", play)),
        h(
          ".dock.pair",
          startButton("button", label(!teach), game, !teach),
          startButton("button.primary", lacking > 0 ? t("start.lacking", { count: lacking }) : ready, game, teach),
        ),
      ],
    };
  };
}

export function playersScreen() {
  const saved = new Fetched();
  return () => {
    const players = savedPlayers(saved);
    const edit = (player) => () => editPlayer(player, saved);
    const row = (player) =>
      h(
        "button.row",
        { onclick: edit(player) },
        avatar(player),
        h(
          "span.grow",
          h("b", player.name),
          player.head_start_ms > 0 && h("small", t("players.has-head-start", { ms: player.head_start_ms })),
        ),
        icon("pen"),
      );
    return {
      title: t("players.title"),
      back: "more",
      content: players
        ? h(".menu", players.map(row), menuRow("🐣", t("players.new"), null, edit(null)))
        : pending(saved),
    };
  };
}
