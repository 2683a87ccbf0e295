// Past matches: the list, who has won what, and one match step by step.

import { command, download, Fetched, request, url } from "../core/api.js";
import { app, changing, go, preferences, redraw, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { confirmFirst } from "../core/sheet.js";
import { scores, seatZones, sharedZones } from "../parts/board.js";
import { chart } from "../parts/chart.js";
import { Errand, fold, message, pending } from "../parts/controls.js";
import { emoji, icon } from "../parts/icons.js";
import { lineContent, photoFinish } from "../parts/lines.js";
import { avatar, seated } from "../parts/players.js";

export function historyScreen(part) {
  const [page, records, players] = [new Fetched(), new Fetched(), new Fetched()];
  const errand = new Errand();
  const offsets = [0];
  let imports = 0;
  let outcome = null;

  const matches = () => {
    const offset = offsets[offsets.length - 1];
    const found = page.get(url("matches", { offset }), `${imports} ${app.state.match} ${app.state.finished}`);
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
    const [all, saved] = [records.get(url("records"), imports), players.get(url("players"), imports)];
    if (!all || !saved) return pending(records, players);
    const ranked = saved
      .map((player) => ({ player, own: all.filter((record) => record.player === player.id) }))
      .map((each) => ({ ...each, wins: each.own.reduce((sum, record) => sum + record.wins, 0) }))
      .filter((each) => each.own.length)
      .sort((a, b) => b.wins - a.wins);
    return ranked.length ? ranked.map(recordCard) : message("🏆", t("history.no-records"));
  };

  const importFile = async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    try {
      const limit = app.page.import_bytes;
      if (file.size > limit) throw new Error(t("error.too-large", { limit_kb: limit / 1024 }));
      const { imported } = await request(url("import"), file);
      outcome = h("p", { role: "status" }, t("history.imported", { count: imported }));
      imports += 1;
    } catch (error) {
      outcome = h("p.refusal", { role: "alert" }, error.message);
    }
    target.value = "";
    redraw();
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
      fold(
        t("history.files"),
        exportButtons(errand, null),
        h(
          "label.button",
          t("history.import"),
          h("input.unseen", { type: "file", accept: ".json,application/json", onchange: importFile }),
        ),
        outcome,
      ),
    ],
  });
}

export function matchScreen(id) {
  const [story, board] = [new Fetched(), new Fetched()];
  const errand = new Errand();
  let chosen = null;
  const leave = (path) => (done) => done && go(path);
  const remove = () =>
    confirmFirst(t("history.delete"), t("history.delete-sure"), () =>
      command("delete-match", { match: id }).then(leave("history")),
    );

  return () => {
    const found = story.get(url(["matches", id]));
    if (!found) return { title: t("tab.history"), back: "history", content: pending(story) };
    const { summary } = found;
    const players = seated(summary.players);
    // Nobody acts after the last move, so it was never made final.
    const final = summary.winners.length > 0 && { provisional: false };
    const moves = found.lines.filter((line) => line.stands).map((line) => ({ ...line, ...final }));
    const steps = [players.map(() => 0), ...moves.map((line) => line.scores)];
    const at = chosen ?? moves.length;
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
            teams: shown?.teams,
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
        !summary.winners.length &&
          h(
            "button.primary",
            { onclick: () => command("resume", { match: id }).then(leave("")) },
            t("table.resume"),
          ),
        exportButtons(errand, id),
        h("button", { onclick: remove }, t("history.delete")),
      ],
    };
  };
}

function exportButtons(errand, match) {
  return h(
    ".buttons",
    errand.button("button", t("history.export-json"), () => download(url("export.json", { match }))),
    errand.button("button", t("history.export-csv"), () => download(url("export.csv", { match }))),
  );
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
        h("span.results", seated(summary.players).map(result)),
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
            h("th", { scope: "row" }, record.title),
            [record.played, record.wins, record.best].map((number) => h("td", number)),
          ),
        ),
      ),
    ),
  );
}
