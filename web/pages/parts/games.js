// Choosing a game and its options.

import { Fetched, url } from "../core/api.js";
import { app, listed, prefer, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { confirmFirst } from "../core/sheet.js";
import { piece } from "./board.js";
import { oneOf, pending, toggle } from "./controls.js";

export const shelf = new Fetched();

export function games() {
  return shelf.get(url("games"));
}

export function cover(game) {
  return h(
    ".cover",
    game.cover.map((face) => piece(game.id, { face, label: "" })),
  );
}

export function gameCards(path) {
  const card = (game) =>
    h(
      "a.game",
      { href: `#/${path}/${game.id}` },
      cover(game),
      h("span.grow", h("b", game.title), h("span", game.blurb), h("small", playerRange(game))),
    );
  return games() ? h(".games", games().map(card)) : pending(shelf);
}

function playerRange({ least, most }) {
  return least === most ? t("start.player-count", { count: most }) : t("start.player-range", { least, most });
}

/** The start screen, with the options that were chosen elsewhere. */
export function startPath(game, options) {
  return `start/${game.id}/${encodeURIComponent(new URLSearchParams(options))}`;
}

/** The options that `startPath` has put into an address. What the game does not know is left out. */
export function optionsFrom(game, text) {
  const given = new URLSearchParams(text);
  const chosen = ({ name, values }) => values.find(({ value }) => String(value) === given.get(name)) ?? values[0];
  return Object.fromEntries(game.options.map((option) => [option.name, chosen(option).value]));
}

export function defaults(game) {
  return Object.fromEntries(game.options.map((option) => [option.name, option.values[0].value]));
}

/** The defaults, for the kit that this phone last printed or played with. */
export function usualOptions(game) {
  return { ...defaults(game), ...(preferences.starterKits.includes(game.id) && starterOptions(game)) };
}

export function rememberKit(gameId, starter) {
  prefer({ starterKits: [...preferences.starterKits.filter((id) => id !== gameId), ...(starter ? [gameId] : [])] });
}

/** It changes `chosen` in place. */
export function optionControl(option, chosen) {
  if (chosen.starter && !option.with_starter) return null;
  const set = (value) => (chosen[option.name] = value);
  const value = chosen[option.name] ?? option.values[0].value;
  if (typeof value === "boolean") return toggle(option.label, option.help, value, set);
  const stacked = option.values.some((each) => each.label.length > 16);
  return oneOf(option.label, option.values, value, set, { help: option.help, stacked });
}

/** The options that a game's steps up differ in, as one of the steps has them. */
export function stepOptions(game, step) {
  const names = game.steps_up.flatMap((each) => Object.keys(each.options));
  return Object.fromEntries(names.map((name) => [name, step.options[name] ?? defaults(game)[name]]));
}

/** The index of the step that these options are, or -1. The starter game is none of them. */
export function stepOf(game, options) {
  if (options.starter) return -1;
  return game.steps_up.findIndex((step) =>
    Object.entries(stepOptions(game, step)).every(([name, value]) => options[name] === value),
  );
}

/** Whether it is the starter game, and if not, which step up. It changes `chosen` in place. */
export function levelControls(game, chosen) {
  const starter = starterOption(game);
  const steps = game.steps_up.map(({ label }, value) => ({ value, label }));
  const choose = (index) => Object.assign(chosen, stepOptions(game, game.steps_up[index]));
  const chooseStarter = (on) => Object.assign(chosen, starterOptions(game), { starter: on });
  return [
    starter && toggle(starter.label, starter.help, chosen.starter, chooseStarter),
    steps.length > 0 && !chosen.starter && oneOf(t("start.how"), steps, stepOf(game, chosen), choose, { stacked: true }),
  ];
}

/** What `levelControls` has chosen, in words. */
export function levelName(game, options) {
  return (options.starter ? starterOption(game) : game.steps_up[stepOf(game, options)])?.label;
}

/** Those that `levelControls` leaves. */
export function otherOptions(game) {
  const inSteps = stepOptions(game, { options: {} });
  return game.options.filter(({ name }) => name !== "starter" && !(name in inSteps));
}

/** What to change in any options to make them the starter game's. */
export function starterOptions(game) {
  const options = game.options.filter((option) => !option.with_starter);
  return { ...defaults({ options }), ...stepOptions(game, { options: {} }), starter: true };
}

export function mostPlayers(game, options) {
  return options.starter ? game.most_in_starter : game.most;
}

function starterOption(game) {
  return game.options.find(({ name }) => name === "starter");
}

/** For what takes the match off the table for everyone: while one is running, it asks first. */
export function interrupt(title, action, outcome = t("table.stays")) {
  const { play, finished } = app.state;
  if (!play || finished) return action();
  const running = t("table.running", { title: play.title, names: listed(play.players.map(({ name }) => name)) });
  return confirmFirst(title, `${running} ${outcome}`, action, () => app.state.match === play.id);
}
