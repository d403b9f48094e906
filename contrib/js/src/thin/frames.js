// A frame, which a client that wants gauges is sent in place of poses, as poses.

import { mostPayload } from './packed.js';
import { yawed } from './space.js';

/** @import { Poses } from './packed.js' */

/**
 * @typedef {{x: number, y: number, heading: number, vx: number, vy: number, spin: number}} Body
 * @typedef {{body: Body, off_road?: boolean} & Partial<Record<'distance' | 'flags' | 'nitro' | 'handover' | 'gear' | 'revs' | 'height' | 'pitch' | 'roll', number>>} FrameCar
 * @typedef {{course: number, tick: number, cars: FrameCar[] | null, time_left: number}} Frame
 */

const payload = new Uint8Array(mostPayload);

/**
 * @param {Frame} frame
 * @returns {Poses}
 */
export function posesOf({ course, tick, cars, time_left: timeLeft }) {
  const entries = (cars ?? []).map((sent, car) => {
    const { body, distance = 0, flags = 0, nitro = 0, handover = 0, gear = 0, revs = 0, height = 0, pitch = 0, roll = 0 } = sent;
    return {
      car, handover, flags, age: 0, distance, payload,
      pose: { pos: { x: body.x, y: body.y, z: height }, rot: yawed(tilt(pitch / 1000, roll / 1000), body.heading / 1000), vel: { x: body.vx, y: body.vy, z: 0 } },
      gauges: { spin: body.spin / 100, rpm: 100 * revs, gear, canisters: nitro, offRoad: Boolean(sent.off_road) },
    };
  });
  return { course, tick, timeLeft, entries };
}

/**
 * @param {number} pitch with the nose up
 * @param {number} roll with the left side up
 */
function tilt(pitch, roll) {
  const y = Math.sin(-pitch / 2), level = Math.cos(pitch / 2), x = Math.sin(roll / 2), upright = Math.cos(roll / 2);
  return { x: level * x, y: y * upright, z: -y * x, w: level * upright };
}
