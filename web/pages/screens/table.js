// The match on the table: for everyone, for one seat, and for a TV.

import { asSeen, command, Fetched, url } from "../core/api.js";
import { app, storedVersion, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { openSheet } from "../core/sheet.js";
import { headline, pieces, scores, seatZones, sharedZones } from "../parts/board.js";
import { buzzerButtons, buzzes } from "../parts/buzzer.js";
import { byHand, isByHand } from "../parts/by-hand.js";
import { helpButton } from "../parts/coaching.js";
import { fold, menuRow, message, pending } from "../parts/controls.js";
import { celebration } from "../parts/ending.js";
import { gameCards, games, rememberKit, starterOptions } from "../parts/games.js";
import { emoji, icon } from "../parts/icons.js";
import { clock, lineContent, photoFinish } from "../parts/lines.js";
import { avatar, isComputer, seated } from "../parts/players.js";
import { countdown, prompts, verdictOf } from "../parts/prompts.js";
import { lastLesson, lesson } from "../parts/rulebook.js";
import { firstChoice } from "./first.js";

// How far pieces may shrink to fit a TV. Words keep their size.
const SMALLEST_TV = 0.3;
// For so many entries of the log, a table with no camera is told what to tap.
const NEW_AT_IT = 8;

export function tableScreen() {
  const matches = new Fetched();
  return () => {
    const { play } = app.state;
    if (!play) return { title: "Table Companion", content: welcome(matches) };
    const players = seated(play.players);
    const { buttons, dock, spots, onBoard, marks } = byHand(play);
    // Large scores would push a foul's picture, a lesson or the pieces to tap off a small screen.
    const compact = onBoard || !!play.lesson || (players.length > 3 && play.prompts.some((prompt) => prompt.urgent));
    const first = onBoard ? (play.board.active_seat ?? 1) - 1 : 0;
    const seats = [...players.slice(first), ...players.slice(0, first)];
    return {
      title: play.title,
      wide: true,
      content: [
        h(
          ".top",
          { class: { compact } },
          scoreboard(play, players, (player) => `#/seat/${player.seat}`),
        ),
        h(".stack", now(play, players), !onBoard && buttons, latest(play, players), helpButton(play, players), lastLesson(play)),
        h(
          ".stack",
          { class: { tappable: onBoard } },
          marks && play.head < NEW_AT_IT && h("p.soft", t("table.tap-marked")),
          sharedZones(play.id, play.board, spots),
          hints(play),
          seats.map((player) => seatZones(play.id, play.board, player, spots)),
          onBoard && buttons,
        ),
        countdown(play),
        buzzes() ? buzzerButtons(play, players) : dock,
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
    const { buttons, dock, spots } = byHand(play);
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
        h(".close-up", seatZones(play.id, play.board, me, spots)),
        sharedZones(play.id, play.board, spots),
        helpButton(play, players, me),
        hints(play),
        buttons,
        latest(play, players),
        countdown(play),
        buzzes() ? buzzerButtons(play, [me]) : dock,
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
    // A pile that only repeats its owner's score is not worth the room.
    const isScore = (zone) => !zone.pieces.length && !zone.note && zone.count === play.scores[zone.seat - 1];
    const board = { ...play.board, zones: play.board.zones.filter((zone) => !isScore(zone)) };
    const still = { answerable: false };
    const busy = play.prompts.some((prompt) => prompt.urgent || verdictOf(play, prompt));
    return {
      title: play.title,
      back: "",
      tv: true,
      smallest: SMALLEST_TV,
      content: [
        scoreboard(play, players),
        h(
          ".seats",
          players.map((player) => seatZones(play.id, board, player) || h("div")),
        ),
        h(
          ".stack",
          play.winners.length ? celebration(play, players, still) : whatNext(play, players),
          prompts(play, players, still),
          !busy && lesson(play, players, still),
        ),
        h(".stack", sharedZones(play.id, board), latest(play, players, { undoable: false })),
        countdown(play),
      ],
    };
  };
}

function welcome(matches) {
  if (!app.state.joined) {
    return message(
      "🎲",
      t("table.no-game"),
      h("p", t("table.join-to-start")),
      h("a.button.primary", { href: "#/join" }, t("tab.join")),
    );
  }
  const history = matches.get(url("matches"), storedVersion());
  if (!history && !matches.error) return pending(matches);
  if (history?.matches.length === 0) return firstChoice();
  return [
    h("h2.ask", t("start.which-game")),
    gameCards("start"),
    h(".menu", menuRow("🧭", t("ready.first-time"), t("ready.first-time-note"), "first")),
  ];
}

function scoreboard(play, players, link) {
  const { active_seat: active, teams } = play.board;
  // While others may buzz, a buzzer that does not count is locked.
  const locked = (player) => play.live_seats.length > 0 && !isComputer(player) && !play.live_seats.includes(player.seat);
  const badge = (player) =>
    locked(player) && h("span.flag", { role: "img", "aria-label": t("boom.locked") }, "🔒");
  return [
    scores(players, play.scores, { active, teams, winners: play.winners, link, badge }),
    play.clock_s !== null && !play.winners.length && h("p.clock", { role: "timer" }, clock(play.clock_s * 1000)),
  ];
}

/** The one thing to look at: a foul or a question, the end, or else what comes next. */
function now(play, players) {
  const { joined, finished } = app.state;
  const urgent = play.prompts.some((prompt) => prompt.urgent);
  // A lesson must not push a press's verdict, and the steps that follow it, off the screen.
  const judged = play.prompts.some((prompt) => verdictOf(play, prompt));
  const said = play.prompts.some((prompt) => prompt.text === play.board.headline);
  return [
    joined && play.starter_mats && playStarter(play),
    joined && play.resumed && !finished && resumeOrNew(play),
    !urgent && (finished ? celebration(play, players) : !said && whatNext(play, players)),
    !urgent && !judged && lesson(play, players),
    prompts(play, players, { docked: isByHand(play) }),
    urgent && finished && celebration(play, players),
    !urgent && judged && lesson(play, players),
  ];
}

/** A guided game has its own steps for the set-up, and must not ask for the deal a second time after them. */
function whatNext(play, players) {
  if (play.lesson?.steps) return null;
  const blind = play.by_hand || ["none", "lost"].includes(app.state.camera);
  const dealt = blind && play.earlier_lesson && !play.latest.length && !play.takes_presses;
  return headline(dealt ? { headline: t("guide.enter-deal") } : play.board, players);
}

function playStarter(play) {
  const game = games()?.find((each) => each.id === play.game);
  const restart = async () => {
    const started = await command("start", {
      game: play.game,
      players: play.players.map((player) => player.id),
      replaces: play.id,
      options: { ...play.options, ...starterOptions(game) },
      first_seat: play.first_seat,
      guided: !!play.lesson || play.earlier_lesson,
    });
    if (started) rememberKit(play.game, true);
  };
  return h(
    "section.prompt",
    { "data-kind": "question", "data-code": "starter-mats" },
    h(".beside", emoji("✂️"), h("p.grow", t("table.starter-mats"))),
    game && h("button.primary", { onclick: restart }, t("table.play-starter")),
  );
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

function latest(play, players, { undoable = app.state.joined } = {}) {
  // The line beside "Undo" is what it takes back. While a press is asked about, that is the press.
  if (play.prompts.some((prompt) => prompt.actions.some(({ id }) => id === "by-mistake"))) return null;
  const correction = undoable && play.correction;
  const last = correction
    ? { kind: "retraction", text: correction, photo_finish: [] }
    : play.latest[play.latest.length - 1];
  if (!last) return null;
  const shownAbove = play.prompts.some((prompt) => verdictOf(play, prompt));
  if (shownAbove && !undoable) return null;
  return h(
    "section.card.latest",
    { "aria-label": t("table.latest") },
    !correction && play.last_action && h(".beside", lineContent(play.last_action, players)),
    h(
      ".beside",
      lineContent(last, players),
      undoable &&
        h("button.undo", { key: play.head, onclick: () => command("undo", asSeen(play)) }, icon("undo"), t("table.undo")),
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
