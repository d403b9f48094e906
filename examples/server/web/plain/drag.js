// One drag run: the player's presses, and what they do to the dash.
import { laneFlags } from '../draw/drag.js';
import { clamp } from '../maths.js';

/** @import { Action, Dial, Strip } from '../js/src/index.js' */
/** @import { Dash } from '../types.js' */

const topGear = 5;

export class PlainRun {
  /** @type {{ at: number, action: Action }[]} */
  #presses = [];

  /** @param {number} staging */
  constructor(staging) { this.staging = staging; }

  /**
   * @param {Action} action
   * @param {number} at
   */
  press(action, at) { this.#presses.push({ at, action }); }

  /**
   * Carries the player's lane on to the present. The needle and the gear answer their presses at once.
   * @param {Strip} strip
   * @param {number} now
   * @param {number} own
   * @param {Dial} dial
   * @returns {Dash}
   */
  dash(strip, now, own, dial) {
    const lane = strip.lanes[own], lit = (strip.lights ?? []).filter(moment => moment <= now).length;
    /** @param {keyof typeof laneFlags} flag */
    const is = flag => Boolean(lane.flags & laneFlags[flag]);
    const shifted = is('left') && this.#presses.some(({ action, at }) => action === 'shift' && at >= strip.now);
    return {
      now, ambers: Math.min(lit, 3), green: lit > 3, rpm: is('left') ? lane.rpm : this.#revs(now, dial),
      gear: Math.min(lane.gear + Number(shifted), topGear), shiftLight: is('shiftLight') && !shifted,
      left: is('left'), done: is('done'), bogging: is('bogging'), spinning: is('spinning'), nitrousReady: is('nitrousReady'), nitrousLeft: Number(is('nitrousBurning')),
      speed: lane.speed / 100, distance: (lane.distance + (is('done') ? 0 : lane.speed * (now - strip.now) / 1000)) / 100,
    };
  }

  /**
   * @param {number} now
   * @param {Dial} dial
   */
  #revs(now, dial) {
    let rpm = dial.idle, from = 0, down = false;
    for (const { at, action } of [...this.#presses.filter(press => press.action.startsWith('throttle')), { at: now, action: '' }]) {
      rpm = clamp(rpm + (at - from) * (down ? dial.rise : -dial.fall), dial.idle, dial.limiter);
      from = at;
      down = action === 'throttle down';
    }
    return rpm;
  }
}
