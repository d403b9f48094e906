// A simple driver, for bots and headless players. It aims at a point ahead, and slows for bends.
import { MathUtils, Quaternion, Vector3 } from 'three';
import { stepMs } from './physics.js';

/**
 * @import { Route, Vec3 } from 'racekit/thin'
 * @import { Car, Controls } from './physics.js'
 */

/** The path has a point each metre. The driver corners and brakes at these m/s². */
const cornering = 10, slowing = 7;

/** A car that has got no further in this many ms is stuck. */
const patience = 3000;

export class Driver {
  #path;
  #speeds;
  #lane;
  /** @type {number | undefined} the index of the point of the path that the car has reached */
  #at;
  #waited = 0;

  /**
   * @param {Route} route
   * @param {number} car its number, which chooses its side of the road and whether it takes the shortcut
   */
  constructor(route, car) {
    const path = this.#path = evenly(car % 3 === 1 ? byShortcut(route) : route.line);
    this.#lane = car % 3 === 1 ? 0 : car % 2 ? -2.5 : 2.5;
    const limits = path.map((_, i) => {
      const [a, b, c] = [-12, 0, 12].map(ahead => this.#point(i + ahead));
      const curvature = b.clone().sub(a).setY(0).angleTo(c.clone().sub(b).setY(0)) / 12;
      return Math.sqrt(cornering / Math.max(curvature, 1e-4));
    });
    this.#speeds = path.map((_, i) => Math.min(...Array.from({ length: 80 }, (_, ahead) => Math.sqrt(limits[(i + ahead) % path.length] ** 2 + 2 * slowing * ahead))));
  }

  get stuck() { return this.#waited > patience; }

  /**
   * Returns the controls for one step.
   * @param {Car} car
   * @returns {Controls}
   */
  drive(car) {
    const { pos, rot } = car.pose, { speed } = car, at = this.#follow(pos);
    const ahead = at + Math.round(6 + 0.4 * Math.abs(speed)), target = this.#point(ahead), along = this.#point(ahead + 1).clone().sub(target);
    const aim = new Vector3(along.z, 0, -along.x).setLength(this.#lane).add(target).sub(pos).applyQuaternion(new Quaternion().copy(rot).invert());
    return {
      steer: MathUtils.clamp(3.5 * Math.atan2(aim.x, aim.z), -1, 1),
      throttle: MathUtils.clamp(this.#speeds[at % this.#speeds.length] - speed, -1, 1),
    };
  }

  /** @param {Vec3} pos */
  #follow(pos) {
    const away = (/** @type {number} */ i) => this.#point(i).distanceToSquared(pos), before = this.#at;
    let at = before ?? this.#path.reduce((best, _, i) => away(i) < away(best) ? i : best, 0);
    while (away(at + 1) < away(at)) at++;
    this.#waited = at === before ? this.#waited + stepMs : 0;
    this.#at = at;
    return at;
  }

  /** @param {number} i on any lap */
  #point(i) { return this.#path[MathUtils.euclideanModulo(i, this.#path.length)]; }
}

/** @param {Route} route */
function byShortcut({ line, branches: [shortcut] }) {
  const nearest = (/** @type {Vec3} */ end) => {
    const distances = line.map(point => Math.hypot(point.x - end.x, point.z - end.z));
    return distances.indexOf(Math.min(...distances));
  };
  return [...line.slice(0, nearest(shortcut[0])), ...shortcut, ...line.slice(nearest(shortcut[shortcut.length - 1]) + 1)];
}

/** @param {Vec3[]} lap */
function evenly(lap) {
  return lap.flatMap((point, i) => {
    const from = new Vector3().copy(point), to = lap[(i + 1) % lap.length], metres = Math.round(from.distanceTo(to));
    return Array.from({ length: metres }, (_, metre) => from.clone().lerp(to, metre / metres));
  });
}
