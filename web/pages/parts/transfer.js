// Exporting and importing matches, with an import's progress and what came of it.

import { download, request, url } from "../core/api.js";
import { app, redraw, t } from "../core/app.js";
import { h } from "../core/dom.js";

const POLL_MS = 700;
const MB = 1024 * 1024;
// A table that is busy or a network that drops may miss this many polls in a row.
const MOST_MISSED_POLLS = 20;

// Kept outside any screen, since an import goes on while people look at the game.
let progress = null;
let outcome = null;

export function exportButtons(errand, match) {
  return h(
    ".buttons",
    errand.button("button", t("history.export-json"), () => download(url("export.json", { match }))),
    errand.button("button", t("history.export-csv"), () => download(url("export.csv", { match }))),
  );
}

export function importControls() {
  if (progress) {
    const label = progress.sent ? t("history.importing") : t("history.sending");
    return h("label.stack", { role: "status" }, label, h("progress", { max: 100, value: progress.percent }));
  }
  const input = h("input.unseen", { type: "file", accept: ".json,application/json", onchange: importFile });
  return [outcome, h("label.button", t("history.import"), input)];
}

async function importFile({ target }) {
  const [file] = target.files;
  if (!file) return;
  try {
    const limit = app.page.import_bytes;
    if (file.size > limit) throw new Error(t("history.too-large", { limit_mb: limit / MB }));
    show(false, 0);
    const { imported, summary } = await send(file);
    outcome = h(
      ".stack.outcome",
      { role: "status" },
      h("p", t("history.imported", { count: imported })),
      summary.map((sentence) => h("p", sentence)),
    );
  } catch (error) {
    outcome = h("p.refusal.outcome", { role: "alert" }, error.message);
  }
  target.value = "";
  progress = null;
  redraw();
  // The list above has grown meanwhile, or is about to.
  for (const ms of [0, POLL_MS]) setTimeout(() => document.querySelector(".outcome")?.scrollIntoView({ block: "center" }), ms);
}

function show(sent, percent) {
  progress = { sent, percent };
  redraw();
}

/** A phone gives up on a request that takes minutes, so the table is also asked how far it has got. */
async function send(file) {
  const before = (await request(url("import"))).number;
  let answer = null;
  const answered = upload(file).then((result) => (answer = result));
  for (let missed = 0; missed < MOST_MISSED_POLLS; ) {
    const pause = new Promise((wake) => setTimeout(wake, POLL_MS));
    await (answer ? pause : Promise.race([answered, pause]));
    if (answer?.error) throw new Error(answer.error);
    if (answer?.summary) return answer;
    const status = await request(url("import")).catch(() => null);
    const begun = status !== null && status.number !== before;
    missed = begun || !answer ? 0 : missed + 1;
    if (begun && status.running) show(true, status.percent);
    else if (begun && answer) answer = status;
  }
  throw new Error(t("error.unreachable"));
}

/** Resolves to the table's answer, or to an empty one if the connection broke. */
function upload(file) {
  return new Promise((resolve) => {
    const call = new XMLHttpRequest();
    call.open("POST", url("import"));
    call.setRequestHeader("Content-Type", "application/json");
    call.responseType = "json";
    call.upload.onprogress = ({ loaded, total }) => show(false, (100 * loaded) / total);
    call.onloadend = () => resolve(call.response ?? {});
    call.send(file);
  });
}
