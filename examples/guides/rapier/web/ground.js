// The track's triangles, made from its route. A real game has an artist's mesh here.
import { Vector3 } from 'three';

/** @import { Route, RoutePoint } from 'racekit/thin' */

/** @typedef {{surface: 'tarmac' | 'dirt' | 'grass', corners: Float32Array}} Patch three numbers for each corner of each triangle */

/** The height of the grass. Each road stands on a bank that slopes down to it. */
export const grassLevel = -0.06;
const bankSlope = 0.25, fieldSize = 1500;

/**
 * @param {Route} route
 * @returns {Patch[]}
 */
export function groundOf({ line, branches }) {
  const main = road([...line, line[0]], 0), shortcuts = branches.map(points => road(points, -0.02));
  const field = quad(...[[-1, -1], [1, -1], [-1, 1], [1, 1]].map(([x, z]) => new Vector3(x * fieldSize, grassLevel, z * fieldSize)));
  return [
    { surface: 'tarmac', corners: new Float32Array(main.top) },
    { surface: 'dirt', corners: new Float32Array(shortcuts.flatMap(({ top }) => top)) },
    { surface: 'grass', corners: new Float32Array([...field, ...main.banks]) },
  ];
}

/** @type {(...corners: Vector3[]) => number[]} the near edge's right and left, and then the far edge's */
const quad = (a, b, c, d) => [a, c, b, b, c, d].flatMap(corner => corner.toArray());

/**
 * @param {RoutePoint[]} points
 * @param {number} lift
 */
function road(points, lift) {
  const cuts = points.map((point, i) => crossSection(point, points[i - 1] ?? point, points[i + 1] ?? point, lift));
  const top = [], banks = [];
  for (let i = 0; i < points.length - 1; i++) {
    const near = cuts[i], far = cuts[i + 1];
    if (points[i].gap) {
      banks.push(...quad(near[1], near[2], near[0], near[3]), ...quad(far[0], far[3], far[1], far[2]));
    } else {
      top.push(...quad(near[1], near[2], far[1], far[2]));
      banks.push(...quad(near[0], near[1], far[0], far[1]), ...quad(near[2], near[3], far[2], far[3]));
    }
  }
  return { top, banks };
}

/**
 * Returns the foot of the right bank, the road's two edges, and the foot of the left bank.
 * @param {RoutePoint} point
 * @param {RoutePoint} before
 * @param {RoutePoint} after
 * @param {number} lift
 */
function crossSection(point, before, after, lift) {
  const left = new Vector3(after.z - before.z, 0, before.x - after.x).normalize();
  const edge = point.width / 2, foot = edge + (point.y - grassLevel) / bankSlope;
  /** @type {(across: number, y: number) => Vector3} */
  const at = (across, y) => new Vector3(point.x, y, point.z).addScaledVector(left, across);
  return [at(-foot, grassLevel), at(-edge, point.y + lift), at(edge, point.y + lift), at(foot, grassLevel)];
}
