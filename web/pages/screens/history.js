// Past matches: the list, who has won what, and one match step by step.

import { command, Fetched, url } from "../core/api.js";
import { app, changing, go, preferences, storedVersion, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { confirmFirst, leaveFor } from "../core/sheet.js";
import { bgStatsLink } from "../parts/bg-stats.js";
import { scores, seatZones, sharedZones, teamTotals } from "../parts/board.js";
import { chart } from "../parts/chart.js";
import { hasReview, reviewButton } from "../parts/coaching.js";
import { Errand, fold, message, pending } from "../parts/controls.js";
import { interrupt } from "../parts/games.js";
import { emoji, icon } from "../parts/icons.js";
import { clock, lineContent, photoFinish } from "../parts/lines.js";
import { avatar, savedPlayers, seated } from "../parts/players.js";
import { exportButtons, importControls } from "../parts/transfer.js";

export function historyScreen(part) {
  const [page, records, players] = [new Fetched(), new Fetched(), new Fetched()];
  const errand = new Errand();
  const offsets = [0];

  const matches = () => {
    const offset = offsets[offsets.length - 1];
    const found = page.get(url("matches", { offset }), storedVersion());
    if (!found) return pending(page);
    const turn = (change) => changing(() => (change(), scrollTo(0, 0)));
    return [
      found.matches.length ? h("ol.menu", found.matches.map(matchRow)) : message("🏆", t("history.none")),
      h(
        ".buttons",
        offset > 0 && h("button", { onclick: turn(() => offsets.pop()) }, t("history.newer")),
        found.more &&
          h(
            "button",
            { disabled: !page.fresh, onclick: turn(() => offsets.push(offset + found.matches.length)) },
            t("history.older"),
          ),
      ),
    ];
  };

  const champions = () => {
    const [all, saved] = [records.get(url("records"), storedVersion()), savedPlayers(players)];
    if (!all || !saved) return pending(records, players);
    const ranked = saved
      .map((player) => ({ player, own: all.filter((record) => record.player === player.id) }))
      .map((each) => ({ ...each, wins: each.own.reduce((sum, record) => sum + (record.with_computer ? 0 : record.wins), 0) }))
      .filter((each) => each.own.length)
      .sort((a, b) => b.wins - a.wins);
    return ranked.length ? ranked.map(recordCard) : message("🏆", t("history.no-records"));
  };

  const tab = (path, label, current) =>
    h("a", { href: `#/${path}`, "aria-current": current ? "page" : null }, label);
  return () => ({
    title: t("tab.history"),
    content: [
      h(
        ".switcher",
        tab("history", t("history.matches"), !part),
        tab("history/records", t("history.records"), part),
      ),
      part ? champions() : matches(),
      fold(t("history.files"), exportButtons(errand, null), importControls()),
    ],
  });
}

export function matchScreen(id) {
  const [story, board] = [new Fetched(), new Fetched()];
  const errand = new Errand();
  let chosen = null;
  let deleting = false;
  const isRunning = () => app.state.match === id && !app.state.finished;
  const erase = async () => {
    deleting = true;
    deleting = await command("delete-match", { match: id });
    if (deleting) leaveFor("history");
  };
  const remove = () =>
    isRunning()
      ? interrupt(t("history.delete"), erase, t("history.delete-sure"))
      : confirmFirst(t("history.delete"), t("history.delete-sure"), erase);
  const putOnTable = () => command("resume", { match: id }).then((done) => done && go(""));
  const resume = () => (isRunning() ? putOnTable() : interrupt(t("table.resume"), putOnTable));

  return () => {
    const version = [app.state.stored, app.state.match === id && app.state.seq];
    const found = deleting ? null : story.get(url(["matches", id]), version);
    if (!found) return { title: t("tab.history"), back: "history", content: pending(story) };
    const { summary } = found;
    const players = seated(summary.players);
    const moves = found.lines.filter((line) => line.stands || line.kind === "foul");
    const steps = [players.map(() => 0), ...moves.map((line) => line.scores)];
    const at = Math.min(chosen ?? Infinity, moves.length);
    const move = moves[at - 1];
    const shown = board.get(url(["matches", id, "board"], { after: move?.seq ?? 0 }));
    const step = (to, name, label) =>
      h(
        "button.round",
        {
          "aria-label": label,
          disabled: to < 0 || to > moves.length,
          onclick: changing(() => (chosen = to)),
        },
        icon(name),
      );
    return {
      title: summary.title,
      back: "history",
      content: [
        h(
          ".compact",
          scores(players, steps[at], {
            winners: at === moves.length ? summary.winners : [],
            teams: summary.teams,
          }),
        ),
        h(
          "section.card.stack.replay",
          h("small", when(summary)),
          chart(players, steps, at),
          h(
            ".beside",
            step(at - 1, "back", t("history.step-back")),
            h("input.grow", {
              type: "range",
              min: 0,
              max: moves.length,
              value: String(at),
              "aria-label": t("history.replay"),
              oninput: changing((event) => (chosen = Number(event.target.value))),
            }),
            step(at + 1, "next", t("history.step-on")),
          ),
          h(
            "p.beside",
            { role: "status" },
            move ? lineContent(move, players) : [emoji("🌱"), t("history.beginning")],
          ),
          photoFinish(id, move, players),
        ),
        shown && [sharedZones(id, shown), players.map((player) => seatZones(id, shown, player))],
        summary.winners.length
          ? bgStatsLink(summary)
          : h("button.primary", { onclick: resume }, t("table.resume")),
        summary.winners.length > 0 && hasReview(summary.game) && reviewButton(id, players),
        exportButtons(errand, id),
        h("button", { onclick: remove }, t("history.delete")),
      ],
    };
  };
}

function when({ started, duration_ms: ms, winners }) {
  const date = new Date(started);
  return [
    !isNaN(date) &&
      date.toLocaleDateString(preferences.language, { day: "numeric", month: "short", year: "numeric" }),
    t("history.minutes", { count: Math.max(1, Math.round(ms / 60_000)) }),
    !winners.length && t("history.unfinished"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function matchRow(summary) {
  const players = seated(summary.players);
  const result = (player) =>
    h(
      "span.result",
      avatar(player),
      h("span.name", player.name),
      h("b", summary.scores[player.seat - 1]),
      summary.winners.includes(player.seat) &&
        h("span", { role: "img", "aria-label": t("table.winner") }, "👑"),
    );
  return h(
    "li",
    h(
      "a.row",
      { href: `#/match/${encodeURIComponent(summary.id)}` },
      h(
        "span.grow",
        h("b", summary.title),
        h("small", when(summary)),
        h("span.results", players.map(result)),
        teamTotals(players, summary.scores, summary.teams),
      ),
      icon("next"),
    ),
  );
}

function recordCard({ player, own, wins }) {
  const heads = [t("history.game"), t("history.played"), t("history.won"), t("history.best")];
  return h(
    "section.card.seat",
    { "data-colour": player.colour },
    h(
      "h2.beside",
      avatar(player),
      h("span.grow.name", player.name),
      emoji("🏆"),
      t("history.wins", { count: wins }),
    ),
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          heads.map((head) => h("th", { scope: "col" }, head)),
        ),
      ),
      h(
        "tbody",
        own.map((record) =>
          h(
            "tr",
            h("th", { scope: "row" }, record.title, record.with_computer && h("div", h("small", t("history.with-computer")))),
            [record.played, record.wins, record.best].map((number) => h("td", number)),
          ),
        ),
      ),
    ),
    own.flatMap(({ title, best_times: times }) =>
      times.map(({ rules, seconds }) =>
        h("div", h("p.best", t("history.best-time", { title, time: clock(seconds * 1000) })), rules && h("p.soft", rules)),
      ),
    ),
  );
}
