// One race, as this machine simulates it. This is all that joins racekit to Rapier. It runs in a page and in Node.
import { Driver } from './driver.js';
import { groundOf } from './ground.js';
import { stepMs, World } from './physics.js';

/**
 * @import { Car as CarView, Client, Race, Route } from 'racekit/thin'
 * @import { Controls } from './physics.js'
 */

/** After a longer stall than this many ms, the rest of the time is lost. */
const mostCatchUp = 250;

export class Heat {
  /** The moment that the world has been simulated to, on the race's clock. */
  time = -Infinity;
  #client;
  #world;
  /** @type {Driver[]} */
  #drivers = [];

  /**
   * @param {Client} client
   * @param {Route} route
   * @param {number} count of cars
   */
  constructor(client, route, count) {
    this.#client = client;
    this.route = route;
    this.ground = groundOf(route);
    this.#world = new World(this.ground);
    this.cars = Array.from({ length: count }, () => this.#world.addCar());
  }

  /**
   * Simulates up to the present, and tells the server where this machine's cars are.
   * @param {Race} race
   * @param {Map<number, Controls>} players the controls of any car that a person drives
   */
  update(race, players) {
    for (const { car, pose } of this.#client.placements()) {
      this.cars[car].pose = pose;
      this.#drivers[car] = new Driver(this.route, car);
    }
    for (const { car, vel } of this.#client.pushes()) this.cars[car].push(vel);

    this.time = Math.max(this.time, race.now - mostCatchUp);
    for (; this.time + stepMs <= race.now; this.time += stepMs) {
      race.cars.forEach((view, car) => this.#move(car, view, players.get(car)));
      this.#world.step();
    }

    const mine = [...race.cars.keys()].filter(car => race.cars[car].mine);
    this.#client.report(mine.map(car => ({ car, pose: this.cars[car].pose, payload: this.#payloadOf(car) })), this.time);
  }

  free() { this.#world.free(); }

  /**
   * @param {number} car
   * @param {CarView} view
   * @param {Controls | undefined} controls
   */
  #move(car, view, controls) {
    const body = this.cars[car], driver = this.#drivers[car];
    body.ghost = view.ghost;
    if (!view.mine) body.pose = view.pose; // another machine's car is here only to be hit
    else if (view.still) body.hold();
    else body.drive(controls ?? driver.drive(body));
    if (view.mine && driver.stuck) this.#client.respawn(car);
  }

  /** @param {number} car */
  #payloadOf(car) {
    const { steering, braking } = this.cars[car];
    return Uint8Array.of(Math.round(200 * steering), Number(braking));
  }
}

/**
 * Returns what another machine has said of its car's wheels and lights.
 * @param {Uint8Array} payload
 */
export const lookOf = payload => ({ steering: new Int8Array(payload)[0] / 200, braking: payload[1] > 0 });
