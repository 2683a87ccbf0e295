// The second tap of a double tap lands on whatever the first one brought up, so for a moment there are no taps.

const DOUBLE_TAP_MS = 400;
let holds = 0;

/** Takes no taps for that moment, nor until `work` is done. Resolves when it takes them again. */
export async function holdTaps(work) {
  document.body.classList.toggle("settling", ++holds > 0);
  await Promise.allSettled([work, new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS))]);
  document.body.classList.toggle("settling", --holds > 0);
}
