// The thin client's race as the page draws it, and the player's keys as inputs.
import { clamp, ease, slideOf } from '../maths.js';

/** @import { Input } from '../js/src/index.js' */
/** @import * as thin from '../js/src/thin/index.js' */
/** @import { Car, Course, Race } from '../types.js' */

const full = 127, steerInterval = 25, tickMs = 1000 / 60;

/**
 * @param {thin.View} view
 * @returns {Race | null}
 */
export function raceOf({ state, course, race }) {
  if (!race || !course) return null;
  const phase = state?.set?.phase, stopped = phase && phase !== 'countdown' && phase !== 'racing';
  return { ...race, clock: stopped ? Math.max(race.tick - course.green, 0) * tickMs : race.clock, cars: race.cars.map(carOf) };
}

/**
 * @param {thin.Car} car
 * @returns {Car}
 */
function carOf({ pose: { pos, rot, vel }, gauges, distance, ghost, wrongWay, finished, boosting, computer, parked }) {
  const { spin = 0, gear = 0, canisters = 0, offRoad = false } = gauges ?? {};
  const heading = Math.atan2(2 * (rot.x * rot.y + rot.z * rot.w), 1 - 2 * (rot.y ** 2 + rot.z ** 2));
  const facing = { x: Math.cos(heading), y: Math.sin(heading) };
  return {
    body: { pos, facing, vel, spin }, gauges: { speed: vel.x * facing.x + vel.y * facing.y, gear, canisters, boosting },
    distance, ghost, wrongWay, finished, offRoad, control: computer ? 'computer' : parked ? 'parked' : 'manual',
  };
}

export class Keys {
  #steer = 0;
  #steered = 0;
  #sent = { steer: 0, throttle: 0, others: '', at: 0 };

  /** @param {Course} course */
  constructor(course) { this.course = course; }

  /**
   * Returns the input to send for the controls, if one is due.
   * @param {Partial<Input>} controls
   * @param {Car} car
   * @param {string} kind of vehicle
   */
  input(controls, car, kind) {
    const now = performance.now(), sent = this.#sent, keys = { steer: 0, throttle: 0, brake: 0, handbrake: 0, ...controls };
    const input = kind === 'car' ? this.#steady(keys, car, now) : keys;
    const { steer, throttle, ...rest } = input, others = JSON.stringify(rest);
    const eased = steer !== sent.steer || throttle !== sent.throttle;
    if (others === sent.others && !(eased && now - sent.at >= steerInterval)) return undefined;
    this.#sent = { steer, throttle, others, at: now };
    return input;
  }

  /**
   * Makes a four-wheel car drivable by keys. It is more cautious than racekit's assists, as it sees the car late.
   * @param {Pick<Input, 'steer' | 'throttle' | 'brake' | 'handbrake'>} keys
   * @param {Car} car
   * @param {number} now
   */
  #steady(keys, car, now) {
    const wheelbase = 2.6, grip = 1.6 * 9.81, lock = 0.6, spareLock = 0.12;
    const { speed } = car.gauges, { spin } = car.body, reversing = keys.brake > 0 && speed < 1;
    const slide = (slideOf(car) - 1.2 * spin) / Math.max(speed, 3), excess = keys.handbrake ? 0 : slide - clamp(slide, -0.05, 0.05);
    const usable = Math.min((Math.atan(wheelbase * grip / speed ** 2) + spareLock) / lock, 1), cornering = Math.min(Math.abs(spin * speed) / grip, 1);
    const power = Math.min(0.7 + speed / 100, 1) * clamp(1 - 12 * Math.abs(excess) - 0.7 * cornering, 0.12, 1);
    this.#steer += (clamp(keys.steer / full * usable - 1.2 * excess, -1, 1) - this.#steer) * ease(8, (now - this.#steered) / 1000);
    this.#steered = now;
    return { ...keys, steer: Math.round(full * this.#steer), throttle: Math.round(power * (reversing ? -full : keys.throttle)), brake: reversing ? 0 : keys.brake };
  }
}
