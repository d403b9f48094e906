// The game's own physics, in Rapier. Nothing here knows of the network. Y is up.
// A car's nose is its +Z, and its origin is on the road below its middle, so it can be put straight onto a place that the server gives.
import RAPIER from '@dimforge/rapier3d-compat';
import { Quaternion, Vector3 } from 'three';

/**
 * @import { Pose, Vec3 } from 'racekit/thin'
 * @import { Patch } from './ground.js'
 */

/** @typedef {{steer: number, throttle: number}} Controls each from -1 to 1: right to left, and brake or reverse to full power */

await RAPIER.init();

export const stepMs = 1000 / 60;

/** In m, kg, N and m/s. The server is told the size and the top speed: see main.go. */
export const hull = { width: 1.8, height: 0.6, length: 4, middle: 0.73 };
export const wheelRadius = 0.36;
export const wheels = [[0.85, 1.3], [-0.85, 1.3], [0.85, -1.3], [-0.85, -1.3]].map(([x, z]) => ({ x, y: 0.63, z }));
const mass = 900, power = 6500, braking = 10_000, topSpeed = 30, reverseSpeed = 8, springLength = 0.35;

/** The share of its speed that a car loses in a second on each surface. */
const drags = { tarmac: 0.02, dirt: 0.35, grass: 0.6 };

/** Each is the collision groups that a collider is in, and then those that it meets. */
const groups = { ground: 0x0001_0002, car: 0x0002_0003, ghost: 0x0002_0001 };

export class World {
  #world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  /** @type {Map<number, number>} by each collider of the ground */
  #drags = new Map();

  /** @param {Patch[]} ground */
  constructor(ground) {
    this.#world.timestep = stepMs / 1000;
    for (const { surface, corners } of ground.filter(patch => patch.corners.length)) {
      const indices = Uint32Array.from({ length: corners.length / 3 }, (_, i) => i);
      const shape = RAPIER.ColliderDesc.trimesh(corners, indices, RAPIER.TriMeshFlags.MERGE_DUPLICATE_VERTICES).setCollisionGroups(groups.ground);
      this.#drags.set(this.#world.createCollider(shape).handle, drags[surface]);
    }
    this.#world.step(); // before which no ray finds the ground
  }

  addCar() { return new Car(this.#world, this.#drags); }

  step() { this.#world.step(); }

  free() { this.#world.free(); }
}

export class Car {
  /** The front wheels' angle to the left. */
  steering = 0;
  braking = false;
  #body;
  #collider;
  #vehicle;
  #drags;

  /**
   * @param {RAPIER.World} world
   * @param {Map<number, number>} drags
   */
  constructor(world, drags) {
    const inertia = { x: 1500, y: 1500, z: 700 }, lowCentre = { x: 0, y: -0.35, z: 0 };
    const shape = RAPIER.ColliderDesc.cuboid(hull.width / 2, hull.height / 2, hull.length / 2).setTranslation(0, hull.middle, 0).setFriction(0.1);
    this.#body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setCanSleep(false).setCcdEnabled(true).setAngularDamping(1.5));
    this.#collider = world.createCollider(shape.setMassProperties(mass, lowCentre, inertia, { x: 0, y: 0, z: 0, w: 1 }), this.#body);
    this.#vehicle = world.createVehicleController(this.#body);
    this.#drags = drags;
    this.ghost = false;
    for (const [i, mount] of wheels.entries()) {
      this.#vehicle.addWheel(mount, { x: 0, y: -1, z: 0 }, { x: -1, y: 0, z: 0 }, springLength, wheelRadius);
      this.#vehicle.setWheelSuspensionStiffness(i, 30);
      this.#vehicle.setWheelSuspensionCompression(i, 3);
      this.#vehicle.setWheelSuspensionRelaxation(i, 4);
      this.#vehicle.setWheelMaxSuspensionForce(i, 40_000);
      this.#vehicle.setWheelFrictionSlip(i, mount.z > 0 ? 1.7 : 2.1); // so that it runs wide before it spins
    }
  }

  /** @returns {Pose} */
  get pose() { return { pos: this.#body.translation(), rot: this.#body.rotation(), vel: this.#body.linvel() }; }

  set pose({ pos, rot, vel }) {
    this.#body.setTranslation(pos, true);
    this.#body.setRotation(rot, true);
    this.#body.setLinvel(vel, true);
    this.#body.setAngvel({ x: 0, y: 0, z: 0 }, true);
  }

  /** @param {boolean} ghost whether other cars pass through it */
  set ghost(ghost) { this.#collider.setCollisionGroups(ghost ? groups.ghost : groups.car); }

  /** Along its nose. */
  get speed() {
    const { rot, vel } = this.pose;
    return new Vector3(0, 0, 1).applyQuaternion(new Quaternion().copy(rot)).dot(vel);
  }

  /** @param {Vec3} change to add to its velocity */
  push(change) { this.#body.setLinvel(new Vector3().copy(this.#body.linvel()).add(change), true); }

  /** Keeps the car where it is, for one step, but lets it settle on its springs. */
  hold() {
    this.drive({ steer: 0, throttle: 0 });
    this.#body.setLinvel({ x: 0, y: this.#body.linvel().y, z: 0 }, true);
  }

  /**
   * Works the wheels, for one step.
   * @param {Controls} controls
   */
  drive({ steer, throttle }) {
    const { speed } = this, lock = 0.55 / (1 + speed * speed / 150);
    this.steering += (steer * lock - this.steering) / 6;
    this.braking = throttle * speed < -1;
    const force = throttle * (this.braking ? braking : power * Number(speed < topSpeed && speed > -reverseSpeed));
    for (const [i, mount] of wheels.entries()) {
      this.#vehicle.setWheelSteering(i, mount.z > 0 ? this.steering : 0);
      this.#vehicle.setWheelEngineForce(i, force / wheels.length);
    }
    this.#vehicle.updateVehicle(stepMs / 1000, RAPIER.QueryFilterFlags.ONLY_FIXED);
    this.#body.setLinearDamping(this.#drags.get(this.#vehicle.wheelGroundObject(0)?.handle ?? -1) ?? 0);
  }
}
