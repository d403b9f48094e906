// The server's time, as this client follows it: see "The clock" in docs/protocol.md. Times are in ms.

export const tickMs = 1000 / 60;

/** @type {(time: number) => number} of two that are as near, to within rounding, it is the earlier */
export const nearestTick = time => Math.ceil(time / tickMs - 0.5 - 1e-6);

/** A message that is later than this means that the server's clock has changed. */
const mostLateness = 250;

/** The race's clock may be this far from the present, and closes that gap by this share of the time that passes. */
const mostDrift = 100, slew = 0.02;

/** @type {(from: number, to: number, most: number) => number} */
export const towards = (from, to, most) => from + Math.min(Math.max(to - from, -most), most);

/** Follows the times in the server's messages, as if each came as promptly as the quickest. */
export class Offset {
  #offset = -Infinity;

  /**
   * @param {number} remote the time in a message
   * @param {number} now when it came
   */
  observe(remote, now) {
    const sample = remote - now, late = this.#offset - sample;
    this.#offset = late < 0 || late > mostLateness ? sample : this.#offset - late / 16;
  }

  /** @param {number} now */
  remote(now) { return now + this.#offset; }
}

/** A race's clock, which keeps close to the server's present and never runs backwards. */
export class Clock {
  offset = new Offset();
  /** At the last reading it stood still, for a server that had fallen behind. */
  waiting = false;
  /** @type {{time: number, at: number} | undefined} */
  #last;

  /**
   * @param {number} now
   * @param {number} oneWay how long the server's messages take to come
   */
  read(now, oneWay) {
    const present = this.offset.remote(now) + oneWay, { time: last, at } = this.#last ?? { time: present, at: now };
    const passed = now - at, gap = present - last - passed;
    let time = towards(last + passed, present, slew * passed);
    if (gap > mostDrift) time = present;
    this.waiting = gap < -mostDrift;
    if (this.waiting) time = last;
    this.#last = { time, at: now };
    return time;
  }
}
