// One course: its clock, every car's trail, and the duties of the cars that this client simulates. It has no sockets or timers.

import { invalid } from '../error.js';
import { Clock, tickMs, nearestTick } from './clock.js';
import { mostPayload, pack } from './packed.js';
import { carried, scaled, Units } from './space.js';
import { Trail } from './trail.js';

/**
 * @import { Course } from '../protocol.js'
 * @import { Poses, Sent } from './packed.js'
 * @import { Placement, Push, Race as RaceView, Report, Vec3 } from './types.js'
 */

/** @typedef {{course: number, cars: number[] | null, last_laps: number[] | null, best_laps: number[] | null}} Order */

const flags = { ghost: 1, finished: 2, wrongWay: 4, boosting: 8, computer: 16, parked: 32, missedGate: 64, retired: 128 }, respawnFlag = 1;

const reportTicks = 3, mostCarsInReport = 64, keptPushes = 256;

/** Nothing is reported once the server's poses are this many ms old. */
const staleTime = 250;

export class Race {
  /** @type {Order | undefined} */
  order;
  /** How many inputs have been sent. */
  inputs = 0;
  #units;
  #oneWay;
  #clock = new Clock();
  #held = false;
  /** @type {{tick: number, timeLeft: number, at: number} | undefined} of the newest poses, and when they came */
  #newest;
  /** @type {Trail[]} */
  #trails = [];
  /** @type {Map<number, {placed?: number, respawning?: boolean}>} the cars to simulate, and the handover that each was placed by */
  #mine = new Map();
  /** @type {Push[]} */
  #pushes = [];
  #reported = -Infinity;

  /**
   * @param {Course} course
   * @param {() => number} oneWay gives the time that the server's messages take to come
   */
  constructor(course, oneWay) {
    this.course = course;
    this.#units = new Units(course.space);
    this.#oneWay = oneWay;
  }

  /** @param {number} seat */
  carOf(seat) { return seat < 0 ? -1 : this.course.cars.findIndex(car => car.seat === seat); }

  /**
   * @param {boolean} held whether the room stands still for players to reconnect
   * @param {number} now
   */
  hold(held, now) {
    if (this.#held && !held && this.#newest) {
      this.#clock = new Clock();
      this.#clock.offset.observe(this.#newest.tick * tickMs, now);
    }
    this.#held = held;
  }

  /** @param {number[]} cars those that this client is to simulate from now on */
  own(cars) { this.#mine = new Map(cars.map(car => [car, this.#mine.get(car) ?? {}])); }

  /**
   * Keeps a push until the game asks for it.
   * @param {number} car
   * @param {Partial<Vec3>} change in cm/s
   */
  push(car, { x = 0, y = 0, z = 0 }) {
    const vel = scaled({ x, y, z }, this.#units.perCm);
    if (this.#mine.has(car)) this.#pushes = [...this.#pushes.slice(1 - keptPushes), { car, vel }];
  }

  pushes() { return this.#pushes.splice(0); }

  /**
   * @param {Poses} poses
   * @param {number} now
   */
  receive({ course, tick, timeLeft, entries }, now) {
    if ((course & 0xffff) !== (this.course.id & 0xffff) || tick < (this.#newest?.tick ?? 0)) return;
    this.#newest = { tick, timeLeft, at: now };
    this.#clock.offset.observe(tick * tickMs, now);
    const clock = this.#time(now);
    for (const entry of entries) {
      const sample = { ...entry, pose: this.#units.fromWire(entry.pose), time: (tick - entry.age) * tickMs };
      if (this.#trails[entry.car]) this.#trails[entry.car].add(sample, clock);
      else this.#trails[entry.car] = new Trail(sample, clock);
    }
  }

  /**
   * @param {number} now
   * @param {number} delay
   * @returns {RaceView | null}
   */
  view(now, delay) {
    const { course, order } = this;
    if (!this.#newest || course.cars.some((_, car) => !this.#trails[car])) return null;
    const clock = this.#time(now), elapsed = clock - course.green * tickMs;
    const cars = course.cars.map(({ seat }, car) => {
      const trail = this.#trails[car], { distance, gauges = null } = trail.newest;
      const is = (/** @type {keyof typeof flags} */ flag) => Boolean(trail.newest.flags & flags[flag]);
      return {
        seat, ...trail.draw(clock, delay), distance, gauges, mine: this.#mine.has(car),
        still: this.#held || this.#clock.waiting || is('parked') || elapsed < car * (course.interval ?? 0) * tickMs,
        lastLap: order?.last_laps?.[car] ?? 0, bestLap: order?.best_laps?.[car] ?? 0,
        ghost: is('ghost'), finished: is('finished'), retired: is('retired'), wrongWay: is('wrongWay'), missedGate: is('missedGate'),
        boosting: is('boosting'), computer: is('computer'), parked: is('parked'),
      };
    });
    return {
      now: clock, tick: this.#newest.tick, countdown: Math.max(-elapsed, 0), clock: Math.max(elapsed, 0), timeLeft: this.#newest.timeLeft,
      order: order?.cars ?? cars.map((_, car) => car), route: this.#units.route, cars,
    };
  }

  /** @returns {Placement[]} */
  placements() {
    return [...this.#mine].flatMap(([car, { placed }]) => {
      const newest = this.#trails[car]?.newest;
      if (!newest || newest.handover === placed) return [];
      this.#mine.set(car, { placed: newest.handover });
      return { car, pose: newest.pose };
    });
  }

  /**
   * Returns whether the car is one that this client simulates.
   * @param {number} car
   */
  respawn(car) {
    const duty = this.#mine.get(car);
    if (duty) duty.respawning = true;
    return Boolean(duty);
  }

  /**
   * Returns the messages to send, which are none unless a report is due.
   * @param {Report[]} reports
   * @param {number | undefined} time on the race's clock, at which the poses held
   * @param {number} now
   */
  report(reports, time, now) {
    if (!this.#newest || this.#held || now - this.#newest.at > staleTime) return [];
    const clock = this.#time(now), tick = nearestTick(clock);
    if (this.#clock.waiting || tick < this.#reported + reportTicks) return [];
    /** @type {Sent[]} */
    const cars = reports.flatMap(({ car, pose, payload = new Uint8Array() }) => {
      const { placed, respawning } = this.#mine.get(car) ?? {};
      if (placed === undefined || this.#trails[car].newest.flags & flags.parked) return [];
      return { car, handover: placed, flags: respawning ? respawnFlag : 0, pose: this.#units.toWire(carried(pose, tick * tickMs - (time ?? clock))), payload };
    }).sort((a, b) => a.car - b.car);
    if (cars.length) this.#reported = tick;
    const messages = [];
    while (cars.length) messages.push(pack(this.course.id, tick, cars.splice(0, mostCarsInReport)));
    return messages;
  }

  /** @param {number} now */
  #time(now) { return this.#held ? (this.#newest?.tick ?? 0) * tickMs : this.#clock.read(now, this.#oneWay()); }
}

/**
 * Throws if a report cannot be sent.
 * @param {Report} report
 */
export function checkReport({ car, pose, payload }) {
  if (!Number.isInteger(car)) throw invalid(`a report's car is ${car}; it must be a car's number`);
  for (const part of /** @type {const} */ (['pos', 'vel', 'rot'])) {
    const { x, y, z } = pose?.[part] ?? {}, numbers = part === 'rot' ? [x, y, z, pose?.rot?.w] : [x, y, z];
    if (!numbers.every(Number.isFinite)) throw invalid(`car ${car}'s ${part} is (${numbers.map(String).join(', ')}); each must be a finite number`);
    if (part === 'rot' && !numbers.some(Boolean)) throw invalid(`car ${car}'s rot is all zeros; no rotation is (0, 0, 0, 1)`);
  }
  if (payload !== undefined && !(payload instanceof Uint8Array && payload.length <= mostPayload)) {
    throw invalid(`car ${car}'s payload must be a Uint8Array of at most ${mostPayload} bytes`);
  }
}
