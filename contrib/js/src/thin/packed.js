// The packed form of poses: see "The packed form" in docs/protocol.md. Lengths are in cm, from the course's origin.

/** @import { Gauges, Pose, Quat } from './types.js' */

/**
 * @typedef {{car: number, handover: number, flags: number, pose: Pose, payload: Uint8Array}} Sent
 * @typedef {Sent & {age: number, distance: number, gauges?: Gauges}} Entry
 * @typedef {{course: number, tick: number, timeLeft: number, entries: Entry[]}} Poses
 */

export const marker = 0xc1, mostPayload = 32;

const headerSize = 10, entrySize = 27;

/** What each of a quaternion's three smaller parts is multiplied by, and what is then added. */
const partScale = Math.SQRT2 * 511, partZero = 511;

/** @type {(value: number, bits: number) => number} the nearest signed integer of that size, with halves rounded away from zero */
const whole = (value, bits) => Math.sign(value) * Math.min(Math.round(Math.abs(value)), 2 ** (bits - 1) - 1);

/**
 * Throws a RangeError if the message is cut short.
 * @param {Uint8Array} bytes
 * @returns {Poses}
 */
export function unpack(bytes) {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length), size = data.getUint8(1), entries = [];
  const int16 = (/** @type {number} */ at) => data.getInt16(at, true);
  const int24 = (/** @type {number} */ at) => data.getUint16(at, true) | data.getInt8(at + 2) << 16;
  if (size < entrySize) throw new RangeError(`a record of ${size} bytes is too short for a pose`);
  for (let at = headerSize; at < bytes.length;) {
    const end = at + size + data.getUint8(at + 1);
    if (end > bytes.length) throw new RangeError('the poses are cut short');
    entries.push({
      car: bytes[at], handover: bytes[at + 2], flags: bytes[at + 3], age: data.getInt8(at + 4), distance: int24(at + 5),
      pose: {
        pos: { x: int24(at + 8), y: int24(at + 11), z: int24(at + 14) },
        vel: { x: int16(at + 17), y: int16(at + 19), z: int16(at + 21) },
        rot: unpackRotation(data.getUint32(at + 23, true)),
      },
      payload: Uint8Array.from({ length: mostPayload }, (_, i) => at + size + i < end ? bytes[at + size + i] : 0),
    });
    at = end;
  }
  return { course: data.getUint16(2, true), tick: data.getUint32(4, true), timeLeft: 100 * data.getUint16(8, true), entries };
}

/**
 * @param {number} course
 * @param {number} tick
 * @param {Sent[]} cars in rising order
 */
export function pack(course, tick, cars) {
  const bytes = new Uint8Array(cars.reduce((size, { payload }) => size + entrySize + payload.length, headerSize));
  const data = new DataView(bytes.buffer);
  bytes.set([marker, entrySize]);
  data.setUint16(2, course, true);
  data.setUint32(4, tick, true);
  let at = headerSize;
  for (const { car, handover, flags, pose, payload } of cars) {
    bytes.set([car, payload.length, handover, flags], at);
    for (const [i, axis] of /** @type {const} */ (['x', 'y', 'z']).entries()) {
      const place = whole(pose.pos[axis], 24);
      bytes.set([place, place >> 8, place >> 16], at + 8 + 3 * i);
      data.setInt16(at + 17 + 2 * i, whole(pose.vel[axis], 16), true);
    }
    data.setUint32(at + 23, packRotation(pose.rot), true);
    bytes.set(payload, at + entrySize);
    at += entrySize + payload.length;
  }
  return bytes;
}

/** @param {Quat} rotation of any length */
function packRotation({ x, y, z, w }) {
  const parts = [x, y, z, w], sizes = parts.map(Math.abs), largest = sizes.indexOf(Math.max(...sizes));
  const scale = partScale * Math.sign(parts[largest]) / Math.hypot(...parts);
  parts.splice(largest, 1);
  return parts.reduce((bits, part, i) => bits | (whole(part * scale, 10) + partZero) << (2 + 10 * i), largest) >>> 0;
}

/** @param {number} bits */
function unpackRotation(bits) {
  const parts = [2, 12, 22].map(shift => ((bits >>> shift & 1023) - partZero) / partScale);
  parts.splice(bits & 3, 0, Math.sqrt(Math.max(1 - Math.hypot(...parts) ** 2, 0)));
  const length = Math.hypot(...parts), [x, y, z, w] = parts.map(part => part / length);
  return { x, y, z, w };
}
