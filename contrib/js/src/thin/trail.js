// One car's latest poses, and where to draw it between them: see "Other cars" in docs/protocol.md. Times are in ms, on the race's clock.

import { towards } from './clock.js';
import { carried, plus, scaled, yawed } from './space.js';

/**
 * @import { Entry } from './packed.js'
 * @import { Pose, Quat } from './types.js'
 */

/** @typedef {Entry & {time: number}} Sample with its pose in the track's units */

const keptPoses = 16, keptLags = 9;

/** The share of the time that passes by which a car's lag may change. */
const lagSlew = 0.05;

/** A lag that is further than this above the median jumps to it. */
const mostExcess = 250;

/** How long a car is carried on past its last pose. */
const mostCarry = 250;

export class Trail {
  /** The server's last word on the car. */
  newest;
  /** @type {Sample[]} the oldest first */
  #samples;
  /** @type {number[]} */
  #lags;
  #lag;
  #median;
  #drawn;

  /**
   * @param {Sample} sample
   * @param {number} clock when it came
   */
  constructor(sample, clock) {
    this.newest = sample;
    this.#samples = [sample];
    this.#lag = this.#median = clock - sample.time;
    this.#lags = [this.#lag];
    this.#drawn = clock;
  }

  /**
   * @param {Sample} sample
   * @param {number} clock when it came
   */
  add(sample, clock) {
    if (sample.handover !== this.newest.handover) this.#samples = [];
    this.newest = sample;
    this.#lags = [...this.#lags.slice(1 - keptLags), clock - sample.time];
    this.#median = this.#lags.toSorted((a, b) => a - b)[this.#lags.length >> 1];
    if (this.#lag > this.#median + mostExcess) this.#lag = this.#median;
    if (sample.time > (this.#samples.at(-1)?.time ?? -Infinity)) this.#samples = [...this.#samples.slice(1 - keptPoses), sample];
  }

  /**
   * @param {number} clock
   * @param {number} delay
   * @returns {Pick<Sample, 'pose' | 'payload'>}
   */
  draw(clock, delay) {
    this.#lag = towards(this.#lag, this.#median, lagSlew * Math.max(clock - this.#drawn, 0));
    this.#drawn = clock;
    const time = Math.max(clock - this.#lag - delay, this.#samples[0].time);
    const before = this.#samples.findLastIndex(sample => sample.time <= time), from = this.#samples[before], to = this.#samples[before + 1];
    return { pose: to ? between(from, to, time) : after(from, Math.min(time - from.time, mostCarry)), payload: from.payload };
  }
}

/**
 * @param {Sample} last
 * @param {number} ms
 */
function after({ pose, gauges }, ms) {
  return { ...carried(pose, ms), rot: yawed(pose.rot, (gauges?.spin ?? 0) * ms / 1000) };
}

/**
 * Follows a cubic Hermite curve, which has each pose's velocity as it passes through it.
 * @param {Sample} from
 * @param {Sample} to
 * @param {number} time
 * @returns {Pose}
 */
function between(from, to, time) {
  const a = from.pose, b = to.pose, span = to.time - from.time, s = (time - from.time) / span;
  const eased = plus(a.pos, plus(b.pos, a.pos, -1), s * s * (3 - 2 * s));
  const bend = plus(scaled(a.vel, s * (s - 1) ** 2), b.vel, s * s * (s - 1));
  return { pos: plus(eased, bend, span / 1000), rot: blend(a.rot, b.rot, s), vel: plus(scaled(a.vel, 1 - s), b.vel, s) };
}

/** @type {(a: Quat, b: Quat, share: number) => Quat} by the shorter way */
function blend(a, b, share) {
  const far = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share : share;
  const v = plus(scaled(a, 1 - share), b, far), w = a.w * (1 - share) + b.w * far, length = Math.hypot(v.x, v.y, v.z, w);
  return { ...scaled(v, 1 / length), w: w / length };
}
