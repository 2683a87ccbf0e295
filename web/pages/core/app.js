// What every screen shares: the table's latest state, this phone's own choices, and a way to redraw.

const STORED = "table-companion";

export const app = { state: null, connected: false, page: null, draw() {} };

export const preferences = {
  language: null,
  speak: false,
  buzzer: null,
  paper: /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4",
  players: [],
  starterKits: [],
  troublesRead: [],
  wasJoined: false,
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

/** Leaves a screen that Back should not return to. */
export function goInstead(path) {
  location.replace(`#/${path}`);
}

/** For Fetched: it changes whenever the players or the history may have. */
export function storedVersion() {
  const { stored: revision, match, finished, scores } = app.state;
  return [revision, match, finished, scores].join(" ");
}

// The order in which .po files list their plural forms.
const PLURALS = ["zero", "one", "two", "few", "many", "other"];

function pluralForm(count) {
  const rules = new Intl.PluralRules(app.page.language);
  const { pluralCategories: used } = rules.resolvedOptions();
  return PLURALS.filter((each) => used.includes(each)).indexOf(rules.select(count));
}

/** A sentence of the `page` domain. `count` picks the plural form. */
export function t(key, values = {}) {
  const forms = app.page.sentences[key];
  const template = forms[forms.length > 1 ? Math.min(pluralForm(values.count), forms.length - 1) : 0];
  return template.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export function listed(words) {
  return Intl.ListFormat ? new Intl.ListFormat(preferences.language).format(words) : words.join(", ");
}

export function range(from, to) {
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
}
