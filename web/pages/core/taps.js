// Nothing may appear under a finger and act: not under one that is held, tapped twice, or already on its way.

const DOUBLE_TAP_MS = 400;
// A tap this near a control may count for it.
const FINGER_PX = 16;
const CONTROLS = "a, button, summary";
// A buzzer never moves, and must not lose a press.
const GUARDED = "main :is(button:not(.buzzer), a.button, a.row, a.game)";

let holds = 0;
let underFinger = new Map();
let lastTap = null;
const drawn = new WeakMap();

/** Takes no taps for that moment, nor until `work` is done. Resolves when it takes them again. */
export async function holdTaps(work) {
  document.body.classList.toggle("settling", ++holds > 0);
  await Promise.allSettled([work, new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS))]);
  document.body.classList.toggle("settling", --holds > 0);
}

/**
 * Call it after each drawing. A control that has just come, moved or changed its words takes no taps for a
 * moment: if the page changed `byItself`, or if it lies where the last tap did.
 */
export function guardNewControls(byItself) {
  const tapped = lastTap && performance.now() - lastTap.timeStamp < DOUBLE_TAP_MS;
  for (const control of document.querySelectorAll(GUARDED)) {
    const box = control.getBoundingClientRect();
    const now = { text: control.textContent, x: box.x, y: box.y + (control.closest(".dock") ? 0 : scrollY) };
    const before = drawn.get(control);
    drawn.set(control, now);
    const stayed =
      before?.text === now.text &&
      Math.abs(before.x - now.x) <= box.width / 2 &&
      Math.abs(before.y - now.y) <= box.height / 2;
    if (!stayed && (byItself || (tapped && isNear(box, lastTap)))) {
      clearTimeout(control.dataset.fresh);
      control.dataset.fresh = setTimeout(() => delete control.dataset.fresh, DOUBLE_TAP_MS);
    }
  }
}

function isNear(box, { clientX: x, clientY: y }) {
  return Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) <= FINGER_PX;
}

function fingerDown(event) {
  const live = (control) =>
    isNear(control.getBoundingClientRect(), event) && getComputedStyle(control).pointerEvents !== "none";
  const near = [...document.querySelectorAll(CONTROLS)].filter(live);
  underFinger = new Map(near.map((control) => [control, control.textContent]));
}

// A touch clicks whatever is there when it lifts. A click with no `detail` comes from a keyboard.
function fingerUp(event) {
  const control = event.target.closest?.(CONTROLS);
  if (!control || event.detail === 0) return;
  lastTap = event;
  if (underFinger.get(control) !== control.textContent) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("pointerdown", fingerDown, true);
addEventListener("click", fingerUp, true);
