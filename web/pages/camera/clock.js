// The table's clock, as this phone can tell it. A press is judged by when a frame was taken, not by its arrival.

const FIRST_TRIPS = 8;
const KEPT_TRIPS = 40;

export class TableClock {
  #ask;
  #trips = [];

  /** `ask` resolves to the table's time in ms. */
  constructor(ask) {
    this.#ask = ask;
  }

  /** Forget all: the table may have restarted, or this phone slept. */
  async set() {
    this.#trips = [];
    for (let trip = 0; trip < FIRST_TRIPS; trip++) await this.measure();
  }

  async measure() {
    const sent = performance.now();
    const tableMs = await this.#ask();
    const took = performance.now() - sent;
    this.#trips = [...this.#trips, { took, offset: tableMs - sent - took / 2 }].slice(-KEPT_TRIPS);
  }

  /** By the quickest round trip, which leaves least doubt about when the table answered. */
  at(phoneMs) {
    return phoneMs + this.#trips.reduce((best, trip) => (trip.took < best.took ? trip : best)).offset;
  }
}
