// The way to a first game: choose one, print its starter kit, stand the camera up, play.

import { Fetched, url } from "../core/api.js";
import { go, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { CameraSetup, hasCamera } from "../parts/cameras.js";
import { Errand, fold, menuRow, message, oneOf, pending } from "../parts/controls.js";
import { cover, games, rememberKit, shelf } from "../parts/games.js";
import { paperChoice, pdf } from "../parts/paper.js";
import { startScreen } from "./start.js";

const STEPS = ["game", "print", "camera", "play"];
const STARTER = { starter: true };

const starterKits = new Fetched();
let downloaded = null;

function kits() {
  return games() && starterKits.get(url("starter-kits"));
}

function stepsAhead(now) {
  const step = (name, index) =>
    h("li", { class: { done: index < STEPS.indexOf(now) }, "aria-current": name === now ? "step" : null }, t(`first.step.${name}`));
  return h("ol.steps-ahead", STEPS.map(step));
}

/** A fresh table's home page. The table lists the quickest kit first. */
export function firstChoice() {
  const quickest = kits()?.filter((kit, index, all) => all.findIndex(({ game }) => game === kit.game) === index);
  const card = (kit) => {
    const game = games().find(({ id }) => id === kit.game);
    return h(
      "a.game",
      { href: `#/first/${game.id}/${kit.players}/print` },
      cover(game),
      h("span.grow", h("b", game.title), h("span", game.blurb), h("small", t("first.effort", kit))),
    );
  };
  return [
    stepsAhead("game"),
    h("h2.ask", t("start.which-game")),
    quickest ? h(".games", quickest.map(card)) : pending(shelf, starterKits),
    h(
      ".menu",
      menuRow("🎲", t("first.have-kit"), null, "start"),
      menuRow("🧭", t("ready.title"), t("first.other-ways"), "ready"),
    ),
  ];
}

export function firstScreen(gameId, players, step) {
  if (!gameId) return () => ({ title: t("first.title"), back: "", content: firstChoice() });
  const path = (to, count = players) => `first/${gameId}/${count}/${to}`;
  const makers = { print: printStep, camera: cameraStep, play: playStep };
  const describe = Object.hasOwn(makers, step) && makers[step](gameId, path);
  return () => {
    const kit = kits()?.find((each) => each.game === gameId && String(each.players) === players);
    const before = STEPS[STEPS.indexOf(step) - 1];
    const title = games()?.find(({ id }) => id === gameId)?.title ?? t("first.title");
    const frame = { title, back: before in makers ? path(before) : "first" };
    if (!kits()) return { ...frame, content: pending(shelf, starterKits) };
    if (!kit || !describe) return { ...frame, content: message("🙈", t("error.missing")) };
    return { ...frame, content: [stepsAhead(step), describe(kit)] };
  };
}

function printStep(game, path) {
  const errand = new Errand();
  return (kit) => {
    const counts = kits()
      .filter((each) => each.game === game)
      .map(({ players }) => ({ value: players, label: players }))
      .sort((a, b) => a.value - b.value);
    const fetchPdf = async () => {
      await pdf({ game, players: kit.players, options: STARTER });
      rememberKit(game, true);
      downloaded = game;
      go(path("camera"));
    };
    return [
      h("h2.ask", t("first.print")),
      h("p", t("first.print-help", kit)),
      oneOf(t("kit.players"), counts, kit.players, (count) => go(path("print", count))),
      paperChoice(),
      h(
        ".dock.pair",
        h("a.button", { href: `#/${path("camera")}` }, t("first.printed")),
        errand.button("button.primary", t("first.download"), fetchPdf),
      ),
    ];
  };
}

function cameraStep(game, path) {
  const camera = new CameraSetup();
  return ({ players }) => {
    const wanted = { game, players, options: JSON.stringify(STARTER) };
    const aim = camera.aim(wanted);
    const invite = camera.wantsPhone(aim) && camera.phoneCode();
    const good = aim && !aim.code;
    return [
      downloaded === game && !good && h("p", t("first.meanwhile")),
      h(
        ".aiming",
        h(".stack", invite, hasCamera() && [camera.findings(aim), camera.viewfinder(aim)]),
        camera.placing(wanted),
      ),
      camera.list?.choices.length > 0 && fold(t("first.other-camera"), camera.controls(), !invite && camera.phoneCode()),
      h(".dock", h("a.button", { class: { primary: good }, href: `#/${path("play")}` }, hasCamera() ? t("first.on") : t("first.by-hand"))),
    ];
  };
}

function playStep(game) {
  const describe = startScreen(game, String(new URLSearchParams(STARTER)), { teach: true });
  return () => describe().content;
}
