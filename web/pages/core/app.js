// What every screen shares: the table's latest state, this phone's own choices, and a way to redraw.

const STORED = "table-companion";

export const app = { state: null, connected: false, page: null, draw() {} };

export const preferences = {
  language:
    navigator.languages.map((tag) => tag.slice(0, 2)).find((tag) => ["en", "de"].includes(tag)) ?? "en",
  speak: false,
  buzzer: null,
  paper: /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4",
  players: [],
  troublesRead: [],
  ...stored(),
};

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORED));
  } catch {
    return {};
  }
}

export function prefer(choices) {
  Object.assign(preferences, choices);
  try {
    localStorage.setItem(STORED, JSON.stringify({ ...stored(), ...choices }));
  } catch {
    // With storage blocked, the choice lasts as long as the page.
  }
  redraw();
}

let due = false;

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    app.draw();
  });
}

/** An event handler that changes something and then redraws. */
export function changing(change) {
  return (event) => {
    change(event);
    redraw();
  };
}

export function go(path) {
  location.hash = `#/${path}`;
}

/** A sentence of the `page` domain. `count` picks the plural form. */
export function t(key, values = {}) {
  const forms = app.page.sentences[key];
  const template = forms[forms.length > 1 && values.count !== 1 ? 1 : 0];
  return template.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export function listed(words) {
  return Intl.ListFormat ? new Intl.ListFormat(preferences.language).format(words) : words.join(", ");
}

export function range(from, to) {
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
}
