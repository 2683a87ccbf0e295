// Decides what to hold, so that focus and exposure do not follow each hand. Some phones jump to another
// focus or brightness when they are told to hold it, so the table's judgement of the picture has the last word.

const TRIES = [["focusMode", "exposureMode"], ["focusMode"], ["exposureMode"], []];
const SPOILED = ["no-tags", "dark", "glare", "faint", "flicker", "blurred", "too-small"];
// In judgements, of which about one comes each second.
const GOOD_TO_HOLD = 4;
const SPOILED_TO_RELEASE = 2;
const PROVEN = 12;

export class Holding {
  modes = [];
  #try = 0;
  #good = 0;
  #spoiled = 0;
  #heldFor = 0;

  /** `code` is that of the table's advice, and empty for a good picture. */
  note(code) {
    this.#good = code ? 0 : this.#good + 1;
    this.#spoiled = SPOILED.includes(code) ? this.#spoiled + 1 : 0;
    this.#heldFor = this.modes.length ? this.#heldFor + 1 : 0;
    if (this.modes.length && this.#spoiled >= SPOILED_TO_RELEASE) {
      if (this.#heldFor < PROVEN) this.#try++;
      this.modes = [];
    } else if (this.#good >= GOOD_TO_HOLD) this.modes = TRIES[this.#try];
  }
}
