// The page of a phone that is the camera. It is the only one that is served over https.

import { request, url } from "../core/api.js";
import { app, preferences, redraw, t } from "../core/app.js";
import { h, patch } from "../core/dom.js";
import { Sender } from "./sender.js";

// Without a width, a browser gives 640 x 480.
const WANTED = {
  facingMode: { ideal: "environment" },
  width: { ideal: 3840 },
  height: { ideal: 2160 },
  frameRate: { ideal: 30 },
};
const RETRY_MS = 2000;

const video = document.querySelector("video");
let sender = null;
let wakeLock = null;
let problem = "";

async function openCamera() {
  closeCamera();
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
  await video.play();
}

function closeCamera() {
  video.srcObject?.getTracks().forEach((track) => track.stop());
}

/** Nothing waits for it, since a browser may put a question first that nobody answers. */
async function stayAwake() {
  wakeLock = null;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  if (!sender) wakeLock?.release();
}

function explained(error) {
  if (error.name === "NotAllowedError") return t("camera.denied");
  return error instanceof DOMException ? t("camera.failed", { reason: error.message }) : error.message;
}

async function start() {
  const own = (sender = new Sender(video, redraw));
  problem = "";
  redraw();
  try {
    stayAwake();
    await openCamera();
    await request(url(["camera", "choice"]), { id: "phone", sender: own.name });
    await own.run();
  } catch (error) {
    if (sender === own) problem = explained(error);
  }
  if (sender === own) stop();
}

function stop() {
  sender.stop();
  sender = null;
  closeCamera();
  wakeLock?.release();
  redraw();
}

/** A call, another app or a locked screen takes the camera and the wake lock away. */
async function recover() {
  if (sender && !document.hidden && video.srcObject) {
    if (wakeLock?.released) stayAwake();
    await (video.srcObject.active ? video.play() : openCamera()).catch(() => {});
  }
  setTimeout(recover, RETRY_MS);
}

function filming({ figures }) {
  const whole = (name) => Math.round(figures[name]);
  const shown = figures && Object.fromEntries(["width", "height", "fps", "mbit", "delay"].map((name) => [name, whole(name)]));
  return [
    h("h2", { role: "status" }, figures ? t("camera.sending") : t("camera.connecting")),
    shown && h("p.soft.figures", t("camera.figures", shown)),
    h("p", t("camera.leave")),
    figures && !wakeLock && h("p", t("camera.may-sleep")),
    h("button", { onclick: stop }, t("camera.stop")),
  ];
}

app.draw = () => {
  if (!app.page) return;
  patch(document.getElementById("app"), [
    h("h1", t("camera.title")),
    problem && h("p", { role: "alert" }, problem),
    sender ? filming(sender) : [h("p", t("camera.place")), h("button.primary", { onclick: start }, t("camera.start"))],
    !sender && h("a.button", { href: "/" }, t("camera.back")),
  ]);
};

async function begin() {
  // This page has its own storage and cookies, so the link brings the language and the join code along.
  preferences.language = new URLSearchParams(location.search).get("lang") ?? preferences.language;
  app.page = await request(url("page"));
  document.documentElement.lang = app.page.language;
  const code = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  if (code) await request(url("join"), { code }).catch((error) => (problem = error.message));
  redraw();
  recover();
}

begin();
