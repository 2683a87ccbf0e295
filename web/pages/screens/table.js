// The match on the table: for everyone, for one seat, and for a TV.

import { asSeen, command, Fetched, url } from "../core/api.js";
import { app, go, listed, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { openSheet } from "../core/sheet.js";
import { headline, pieces, scores, seatZones, sharedZones } from "../parts/board.js";
import { buzzerButtons, buzzes } from "../parts/buzzer.js";
import { fold, menuRow, message, pending } from "../parts/controls.js";
import { enter, formButtons } from "../parts/forms.js";
import { gameCards, games, stepOf, stepOptions } from "../parts/games.js";
import { emoji, icon } from "../parts/icons.js";
import { lineContent, photoFinish } from "../parts/lines.js";
import { avatar, seated } from "../parts/players.js";
import { boomOf, countdown, isUrgent, prompts } from "../parts/prompts.js";

// How far text may shrink to fit one screen.
const SMALLEST_RULES = 0.8;
const SMALLEST_TV = 0.5;

const forms = new Fetched();

export function tableScreen() {
  return () => {
    const { play } = app.state;
    if (!play) return { title: "Table Companion", content: welcome() };
    const players = seated(play.players);
    // Two rows of scores would push a foul's picture and its buttons off a small screen.
    const crowded = players.length > 3 && play.prompts.some(isUrgent);
    return {
      title: play.title,
      wide: true,
      content: [
        h(
          ".top",
          { class: { compact: crowded } },
          scoreboard(play, players, (player) => `#/seat/${player.seat}`),
        ),
        h(".stack", now(play, players), byHand(play), latest(play, players)),
        h(
          ".stack",
          sharedZones(play.id, play.board),
          hints(play),
          players.map((player) => seatZones(play.id, play.board, player)),
        ),
        countdown(play),
        buzzes() && buzzerButtons(play, players),
      ],
    };
  };
}

export function seatScreen(seat) {
  const everyone = tableScreen();
  return () => {
    const { play } = app.state;
    const players = play ? seated(play.players) : [];
    const me = players[seat - 1];
    if (!me) return everyone();
    const others = players.filter((player) => player !== me);
    return {
      title: me.name,
      back: "",
      content: [
        h(
          "section.mine",
          { "data-colour": me.colour, class: { turn: play.board.active_seat === me.seat } },
          avatar(me),
          h("b.grow", play.score_texts[seat - 1]),
          h(
            "ul.others",
            others.map((player) =>
              h("li", avatar(player), h("span.unseen", player.name), play.scores[player.seat - 1]),
            ),
          ),
        ),
        now(play, players),
        h(".close-up", seatZones(play.id, play.board, me)),
        sharedZones(play.id, play.board),
        hints(play),
        byHand(play),
        latest(play, players),
        countdown(play),
        buzzes() && buzzerButtons(play, [me]),
      ],
    };
  };
}

export function tvScreen() {
  return () => {
    const { play } = app.state;
    if (!play)
      return { title: "Table Companion", back: "", tv: true, content: message("🎲", t("table.no-game")) };
    const players = seated(play.players);
    return {
      title: play.title,
      back: "",
      tv: true,
      smallest: SMALLEST_TV,
      content: [
        scoreboard(play, players),
        h(
          ".seats",
          players.map((player) => seatZones(play.id, play.board, player) || h("div")),
        ),
        h(
          ".stack",
          play.winners.length ? celebration(play, players) : headline(play.board, players),
          prompts(play, players, { answerable: false }),
          latest(play, players, { undoable: false }),
        ),
        sharedZones(play.id, play.board),
        countdown(play),
      ],
    };
  };
}

export function rulesScreen() {
  return () => {
    const { play } = app.state;
    if (!play) return { title: t("tab.rules"), content: message("🎲", t("table.no-game")) };
    return {
      title: play.title,
      smallest: SMALLEST_RULES,
      content: h(
        "ol.card.aid",
        play.aid.map((rule) => h("li", rule)),
      ),
    };
  };
}

function welcome() {
  if (!app.state.joined) {
    return message(
      "🎲",
      t("table.no-game"),
      h("p", t("table.join-to-start")),
      h("a.button.primary", { href: "#/join" }, t("tab.join")),
    );
  }
  return [
    h("h2.ask", t("start.which-game")),
    gameCards("start"),
    h(".menu", menuRow("🧭", t("ready.first-time"), t("ready.first-time-note"), "ready")),
  ];
}

function scoreboard(play, players, link) {
  const { active_seat: active, teams } = play.board;
  // While others may buzz, a buzzer that does not count is locked by a false Boom.
  const locked = (player) => play.live_seats.length > 0 && !play.live_seats.includes(player.seat);
  const badge = (player) =>
    locked(player) && h("span.flag", { role: "img", "aria-label": t("boom.locked") }, "🔒");
  return scores(players, play.scores, { active, teams, winners: play.winners, link, badge });
}

/** The one thing to look at: the end, a foul or a question, or else what comes next. */
function now(play, players) {
  const { joined, finished } = app.state;
  const urgent = play.prompts.some(isUrgent);
  const said = play.prompts.some((prompt) => prompt.text === play.board.headline);
  return [
    joined && play.resumed && !finished && resumeOrNew(play),
    finished
      ? celebration(play, players, joined && whatNext(play))
      : !urgent && !said && headline(play.board, players),
    prompts(play, players),
  ];
}

function resumeOrNew(play) {
  return h(
    "section.prompt",
    { "data-kind": "question", "data-code": "resume" },
    h(".beside", emoji("👋"), h("p.grow", t("table.resume-or-new"))),
    h(
      ".buttons",
      h("button.primary", { onclick: () => command("resume", { match: play.id }) }, t("table.resume")),
      h("a.button", { href: "#/start" }, t("table.new-game")),
    ),
  );
}

function celebration(play, players, actions) {
  const winners = play.winners.map((seat) => players[seat - 1]);
  const names = listed(winners.map((winner) => winner.name));
  return h(
    "section.card.celebration",
    { role: "status" },
    h(
      ".confetti",
      { "aria-hidden": true },
      Array.from({ length: 16 }, (_, index) => h("i", { style: `--n: ${index}` })),
    ),
    h(".podium", winners.map(avatar)),
    h("h2", t("table.wins", { names, count: winners.length })),
    actions,
  );
}

function whatNext(play) {
  const again = (options) =>
    command("start", {
      game: play.game,
      players: play.players.map((player) => player.id),
      replaces: play.id,
      options,
      first_seat: play.first_seat,
    });
  const game = games()?.find((each) => each.id === play.game);
  const step = game ? stepOf(game, play.options) : -1;
  const harder = step >= 0 && game.steps_up[step + 1];
  return h(
    ".stack",
    h("button.primary", { onclick: () => again(play.options) }, icon("waiting"), t("table.rematch")),
    harder &&
      h(
        "button",
        { onclick: () => again({ ...play.options, ...stepOptions(game, harder) }) },
        t("table.step-up", harder),
      ),
    h(
      ".buttons",
      h("a.button", { href: "#/start" }, t("table.new-game")),
      h("button", { onclick: () => go(`match/${encodeURIComponent(play.id)}`) }, t("table.look-back")),
    ),
  );
}

function latest(play, players, { undoable = app.state.joined } = {}) {
  const last = play.latest[play.latest.length - 1];
  if (!last) return null;
  const shownAbove = play.prompts.some((prompt) => boomOf(play, prompt));
  if (shownAbove && !undoable) return null;
  return h(
    "section.card.latest",
    { "aria-label": t("table.latest") },
    h(
      ".beside",
      lineContent(last, players),
      undoable &&
        h("button.undo", { onclick: () => command("undo", asSeen(play)) }, icon("undo"), t("table.undo")),
    ),
    !shownAbove && photoFinish(play.id, last, players),
  );
}

function hints(play) {
  const show = (hint) =>
    openSheet(
      hint.label,
      () => [h("p", hint.text), h(".close-up", pieces(play.id, hint.pieces))],
      () => app.state.play?.head === play.head,
    );
  return (
    play.board.hints.length > 0 &&
    !app.state.finished &&
    fold(
      [emoji("💡"), " ", t("table.hints")],
      h(
        ".choices",
        play.board.hints.map((hint) => h("button.choice", { onclick: () => show(hint) }, hint.label)),
      ),
    )
  );
}

/** With no camera to watch, entering moves is how the game is played, so they are offered at once. */
function byHand(play) {
  const { joined, finished, camera } = app.state;
  return (
    joined &&
    !finished &&
    (camera === "none" || camera === "lost") &&
    h("section.card.by-hand", h("h2.beside", icon("pen"), t("moves.what-happened")), movesOnOffer(play))
  );
}

export function movesOnOffer(play) {
  const offered = forms.get(url("forms"), `${play.id} ${play.head}`);
  return offered ? formButtons(offered, (form) => enter(play, form), !forms.fresh) : pending(forms);
}
