// Follows the table. Phones kill or freeze a stream without any error, so silence counts as one.

import { url } from "./api.js";
import { app, redraw } from "./app.js";

// Two missed heartbeats, and a little.
const SILENCE_MS = 7000;
const RETRY_MS = 1000;
// The table ends streams now and then. A reconnection quicker than this is not worth showing.
const GRACE_MS = 1500;

let source, retry, grace;
let onState = () => {};

export function follow(listener) {
  onState = listener;
  document.addEventListener("visibilitychange", reconnect);
  addEventListener("pageshow", (event) => event.persisted && reconnect());
  addEventListener("online", reconnect);
  reconnect();
}

/** A browser has six connections to the table for all its tabs, so a hidden tab gives up its stream. */
export function reconnect() {
  source?.close();
  if (document.hidden) {
    [retry, grace].forEach(clearTimeout);
    grace = null;
    return;
  }
  source = new EventSource(url("events"));
  source.onmessage = (event) => {
    app.state = JSON.parse(event.data);
    heard();
    onState(app.state);
    redraw();
  };
  source.addEventListener("beat", heard);
  source.onerror = () => {
    source.close();
    grace ??= setTimeout(() => setConnected(false), GRACE_MS);
    retryIn(RETRY_MS, reconnect);
  };
  retryIn(SILENCE_MS, stalled);
}

function heard() {
  clearTimeout(grace);
  grace = null;
  setConnected(true);
  retryIn(SILENCE_MS, stalled);
}

function stalled() {
  setConnected(false);
  reconnect();
}

function retryIn(ms, action) {
  clearTimeout(retry);
  retry = setTimeout(action, ms);
}

function setConnected(connected) {
  if (app.connected !== connected) redraw();
  app.connected = connected;
}
