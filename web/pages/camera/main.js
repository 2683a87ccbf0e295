// The page of a phone that is the camera. It is the only one that is served over https.

import { request, url } from "../core/api.js";
import { app, prefer, preferences, redraw, t } from "../core/app.js";
import { h, patch } from "../core/dom.js";
import { outlines, verdict } from "../parts/aiming.js";
import { dropDown } from "../parts/drop-down.js";
import { standDrawing } from "../parts/stand.js";
import { Lens } from "./lens.js";
import { Sender } from "./sender.js";

const RETRY_MS = 2000;
const CAMERA_FAULTS = { NotAllowedError: "denied", SecurityError: "denied", NotFoundError: "missing" };

const lens = new Lens(document.querySelector("video"));
let sender = null;
let wakeLock = null;
let problem = null;

/** Nothing waits for it, since a browser may put a question first that nobody answers. */
async function stayAwake() {
  wakeLock = null;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  if (!sender) wakeLock?.release();
  redraw();
}

/** The table's refusals are sentences already. A browser's are not, and are in English. */
function explained(error) {
  if (["not-joined", "wrong-code"].includes(error.code)) return { text: t("camera.signed-out"), final: true };
  if (error.name === "Error") return { text: error.message };
  return { text: t(`camera.fault.${CAMERA_FAULTS[error.name] ?? "other"}`) };
}

async function start() {
  const own = (sender = new Sender(lens, redraw));
  problem = null;
  prefer({ filming: true });
  try {
    stayAwake();
    await lens.open();
    if (sender === own) await request(url(["camera", "choice"]), { id: "phone", sender: own.name });
    await own.run();
  } catch (error) {
    if (sender === own) problem = explained(error);
  }
  if (sender === own || !sender) stop();
}

function stop() {
  sender?.stop();
  sender = null;
  lens.close();
  wakeLock?.release();
  prefer({ filming: false });
}

/** A call, another app or a locked screen takes the camera and the wake lock away. */
async function recover() {
  if (sender && !document.hidden && lens.choices.length) {
    if (wakeLock?.released) stayAwake();
    await lens.resume().catch(() => {});
  }
  setTimeout(recover, RETRY_MS);
}

function filming({ figures, aim }) {
  const upright = figures && figures.height > figures.width && aim?.code;
  const lenses = lens.choices.map(({ deviceId, label }, index) => ({ value: deviceId, label: label || index + 1 }));
  const choose = (id) => lens.choose(id).catch((error) => (problem = explained(error)));
  const whole = ([name, figure]) => [name, Math.round(figure)];
  return [
    aim ? verdict(upright ? [t("camera.sideways")] : aim.advice) : h("h2", { role: "status" }, t("camera.connecting")),
    aim?.code && !aim.outlines.length ? standDrawing() : h("p", t("camera.leave")),
    // Safari gives a wake lock only after a tap.
    figures &&
      !wakeLock &&
      (navigator.wakeLock ? h("button", { onclick: stayAwake }, t("camera.stay-awake")) : h("p", t("camera.may-sleep"))),
    lenses.length > 1 && dropDown(t("camera.lens"), lenses, lens.id, choose),
    figures && h("p.soft.figures", t("camera.figures", Object.fromEntries(Object.entries(figures).map(whole)))),
    h("button", { onclick: stop }, t("camera.stop")),
  ];
}

function resting() {
  return [
    !problem && standDrawing(),
    !problem?.final && h("button.primary", { onclick: start }, t("camera.start")),
    h("a.button", { href: "/" }, t("camera.back")),
  ];
}

app.draw = () => {
  if (!app.page) return;
  document.querySelector(".viewfinder").hidden = !sender;
  patch(document.getElementById("over"), outlines(sender?.aim?.outlines ?? []));
  patch(document.getElementById("app"), [
    h("h1", t("camera.title")),
    problem && h("p", { role: "alert" }, problem.text),
    sender ? filming(sender) : resting(),
  ]);
};

/** The link brings the join code along, so one scan joins this phone and starts it. A reload goes on filming. */
async function arrive() {
  const code = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  try {
    if (code) await request(url("join"), { code });
    if (!sender && (code || preferences.filming)) start();
  } catch (error) {
    problem = explained(error);
  }
  redraw();
}

async function begin() {
  // This page has a storage of its own, so the link names the language.
  preferences.language = new URLSearchParams(location.search).get("lang") ?? preferences.language;
  try {
    app.page = await request(url("page"));
  } catch {
    return setTimeout(begin, RETRY_MS);
  }
  document.documentElement.lang = app.page.language;
  addEventListener("hashchange", arrive);
  await arrive();
  recover();
}

begin();
