import { h } from "../core/dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  down: "M5 9l7 7 7-7",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l5 5 9-11",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  arrow: "M3 12h17M14 6l6 6-6 6",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  pen: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  table: "M10 4h9a1 1 0 011 1v13a1 1 0 01-1 1h-9a1 1 0 01-1-1V5a1 1 0 011-1zM6 7L2.5 8 6 21l5-1.5",
  moves: "M9 6h11M9 12h11M9 18h11M4 6h.1M4 12h.1M4 18h.1",
  rules: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  history: "M7 4h10v6a5 5 0 01-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  more: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  join: "M14 4h5v16h-5M3 12h11M10 8l4 4-4 4",
  watching: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5",
  hand: "M8 13V6M12 11V3M16 11V5M20 9v6a7 7 0 01-13 3l-4-6",
  warning: "M12 3l10 18H2zM12 10v4M12 17.5v.1",
  camera: "M3 7h4l2-3h6l2 3h4v13H3zM12 10a3 3 0 100 6 3 3 0 000-6",
  lost: "M3 7h4l2-3h6l2 3h4v13H3zM3 2l18 21",
  waiting: "M20 12a8 8 0 11-3-6.2M18 2v5h-5",
};

export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
}

/** A picture beside words that say the same, so screen readers skip it. */
export function emoji(character) {
  return h("span.emoji", { "aria-hidden": true }, character);
}
