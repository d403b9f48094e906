// Converts between the protocol's centimetres and the track's own units, and has the arithmetic of poses.

/**
 * @import { Space, SpacePoint } from '../protocol.js'
 * @import { Pose, Quat, Route, Vec3 } from './types.js'
 */

const zero = { x: 0, y: 0, z: 0 };

/** @type {(a: Vec3, b: Vec3, times: number) => Vec3} a + b × times */
export const plus = (a, b, times) => ({ x: a.x + b.x * times, y: a.y + b.y * times, z: a.z + b.z * times });

/** @type {(v: Vec3, times: number) => Vec3} */
export const scaled = (v, times) => plus(zero, v, times);

/** @type {(pose: Pose, ms: number) => Pose} moves a pose along its velocity */
export const carried = ({ pos, rot, vel }, ms) => ({ pos: plus(pos, vel, ms / 1000), rot, vel });

/** @type {(q: Quat, angle: number) => Quat} turns an orientation about the world's Z */
export function yawed({ x, y, z, w }, angle) {
  const sin = Math.sin(angle / 2), cos = Math.cos(angle / 2);
  return { x: cos * x - sin * y, y: cos * y + sin * x, z: cos * z + sin * w, w: cos * w - sin * z };
}

export class Units {
  /** @type {Route | null} */
  route = null;
  /** How many of the track's units a centimetre is. */
  perCm = 0.01;
  #origin = zero;

  /** @param {Space | null | undefined} space none is metres, from no origin */
  constructor(space) {
    if (!space) return;
    this.perCm = 10_000 / space.unit;
    this.#origin = { ...zero, ...space.origin };
    const place = (/** @type {SpacePoint} */ point) => scaled({ ...zero, ...point }, this.perCm);
    /** @param {SpacePoint[] | null} points */
    const road = points => (points ?? []).map(point => ({ ...place(point), width: (point.width ?? 0) * this.perCm, gap: Boolean(point.gap) }));
    this.route = {
      line: road(space.line),
      branches: (space.branches ?? []).map(road),
      gates: (space.gates ?? []).map(({ middle, left, right }) => ({ middle: place(middle), left: place(left), right: place(right) })),
    };
  }

  /** @type {(pose: Pose) => Pose} */
  fromWire = ({ pos, rot, vel }) => ({ pos: scaled(plus(pos, this.#origin, 1), this.perCm), rot, vel: scaled(vel, this.perCm) });

  /** @type {(pose: Pose) => Pose} */
  toWire = ({ pos, rot, vel }) => ({ pos: plus(scaled(pos, 1 / this.perCm), this.#origin, -1), rot, vel: scaled(vel, 1 / this.perCm) });
}
