import { invalid } from '../error.js';
import { checkLag } from '../lag.js';
import { checkOptions } from '../options.js';
import { Offset, tickMs } from './clock.js';
import { posesOf } from './frames.js';
import { checkReport, Race } from './race.js';
import { Session } from './session.js';

/**
 * @import { Command, Join, RoomEvent, State, Strip } from '../protocol.js'
 * @import { Action, Input } from '../types.js'
 * @import { Message } from './session.js'
 * @import { Lag, Options, Placement, Push, Report, View } from './types.js'
 */

/** @type {Action[]} by their numbers in the protocol */
const actions = ['throttle down', 'throttle up', 'shift', 'nitrous'];

/** How many ms a drag strip's clock may run past the last strip. */
const stripOverrun = 400;

/**
 * Returns a client that has started to connect. Close it when done.
 * @param {Options} options
 */
export function connect(options) {
  const urls = checkOptions(options, ['url', 'player', 'webTransport', 'lag', 'delay', 'timeout', 'gauges', 'onChange', 'onNotice']);
  for (const [name, least, most] of /** @type {const} */ ([['delay', 0, 400], ['timeout', 1000, 60_000]])) {
    const value = options[name] ?? least;
    if (!(Number.isFinite(value) && value >= least && value <= most)) throw invalid(`${name} is ${value}; it must be from ${least} to ${most}`);
  }
  checkLag(options.lag ?? {});
  return new Client(urls, options);
}

/** One player's connection to a game. It reconnects by itself. A call that is refused throws a `RacekitError`. */
export class Client {
  #session;
  #options;
  /** @type {State | null} */
  #state = null;
  #stated = 0;
  #custom = new Uint8Array();
  /** @type {Race | undefined} */
  #race;
  /** @type {{strip: Strip, offset: Offset, time: number} | undefined} a drag run, and the last time that the player was shown */
  #run;

  /**
   * Use {@link connect}.
   * @param {string[]} urls
   * @param {Options} options
   */
  constructor(urls, options) {
    this.#options = options;
    this.#session = new Session(urls, options, { receive: message => this.#receive(message), forget: () => this.#forget(), changed: () => this.#changed() });
  }

  /** What carries the present connection, or null while there is none. */
  get transport() { return this.#session.link.transport; }

  /**
   * Asks for a seat and waits for it, following any redirect. From then on the client gets it back after any drop.
   * @param {Join} join
   * @param {{signal?: AbortSignal}} [options] without a signal, it waits for as long as the server cannot be reached
   * @returns {Promise<void>}
   */
  join(join, { signal } = {}) { return this.#session.join(join, signal); }

  /**
   * Returns what to draw. Call it once for each picture.
   * @returns {View}
   */
  view() {
    const now = performance.now(), { health: link, roundTrip, error, seat, token } = this.#session;
    return {
      link, roundTrip, error, seat, token, state: this.#state, stateAge: now - this.#stated, custom: this.#custom,
      course: this.#race?.course ?? null, race: this.#race?.view(now, this.#options.delay ?? 100) ?? null, car: this.#race?.carOf(seat) ?? -1,
      strip: this.#run?.strip ?? null, stripTime: this.#stripTime(),
    };
  }

  /**
   * Returns the cars of this client's that the server has placed since the last call: on the grid, by a respawn, or where they waited
   * during a drop. Put each at its pose, with its velocity. A car is not reported until it has been placed.
   * @returns {Placement[]}
   */
  placements() { return this.#race?.placements() ?? []; }

  /**
   * Returns the boosts and other pushes that the race's rules have given this client's cars since the last call. Add each to its car's velocity.
   * @returns {Push[]}
   */
  pushes() { return this.#race?.pushes() ?? []; }

  /**
   * Says where the cars are that this client simulates. Call it for each picture or step: it sends 20 reports a second at most.
   * @param {Report[]} cars any that is not `mine` is left out
   * @param {number} [time] the moment of the poses, on the clock `race.now`, if that is not the present
   */
  report(cars, time) {
    if (!Array.isArray(cars)) throw invalid('report takes a list, such as [{ car, pose }]');
    if (time !== undefined && !Number.isFinite(time)) throw invalid(`a report's time is ${time}; it must be a time on the clock race.now`);
    cars.forEach(checkReport);
    for (const message of this.#race?.report(cars, time, performance.now()) ?? []) this.#session.offer(message);
  }

  /**
   * Asks the server to put a car back on the road. Go on simulating it until its placement comes.
   * @param {number} [car] one that is `mine`: by default, the player's
   */
  respawn(car) {
    const race = this.#race, own = race?.carOf(this.#session.seat) ?? -1;
    if (!race?.respawn(car ?? own) && own >= 0 && (car ?? own) === own) this.#session.offer({ command: { kind: 'respawn' } });
  }

  /**
   * Sends a command. Any refusal, board or directory comes to `onNotice`.
   * @param {Command} command
   */
  command(command) { this.#session.command(command); }

  /**
   * Sends the game a message, such as chat or an emote.
   * @param {string} text
   */
  say(text) { this.#session.request({ say: text }); }

  /**
   * Sends a command to one of the race's rules.
   * @param {string} kind
   * @param {string} data
   */
  rule(kind, data) { this.#session.request({ rule: { kind, data } }); }

  /**
   * Sends a command of a studio's own game.
   * @param {Uint8Array} data
   */
  custom(data) { this.#session.request({ custom: btoa(Array.from(data, byte => String.fromCharCode(byte)).join('')) }); }

  /**
   * Sends the controls of a car that the server simulates, which hold until the next. Call it when they change, and for each new `course`.
   * @param {Partial<Input>} input whatever is left out is released
   */
  drive(input) {
    const race = this.#race;
    if (!race || race.course.engine || race.carOf(this.#session.seat) < 0) return;
    race.inputs++;
    this.#session.offer({ drive: { course: race.course.id, inputs: [{ ...input, number: race.inputs }] } });
  }

  /**
   * Makes a drag racer's press, and returns its moment on the strip's clock.
   * @param {Action} action
   * @param {number} [gear] to shift to, or else the next
   */
  press(action, gear) {
    if (!actions.includes(action)) throw invalid(`there is no action "${action}", only ${actions.join(', ')}`);
    const at = this.#stripTime();
    if (this.#run) this.#session.request({ press: { staging: this.#run.strip.staging, at, action: actions.indexOf(action), gear } });
    return at;
  }

  /**
   * Changes the simulated lag, for every message from now on.
   * @param {Lag} lag
   */
  setLag(lag) { this.#session.link.lag = checkLag(lag); }

  /** Hangs up for good. The seat is held as for any drop; to give it up, first send the command `leave`. */
  close() { this.#session.close(); }

  /** It is a tick behind the strip's clock, so that no press is from the server's future. */
  #stripTime() {
    const run = this.#run;
    if (!run) return 0;
    run.time = Math.max(run.time, Math.floor(Math.min(run.offset.remote(performance.now()), run.strip.now + stripOverrun) - tickMs));
    return run.time;
  }

  /** The game's functions run later, so that they may call the client, or throw. */
  #changed() {
    if (this.#options.onChange) queueMicrotask(this.#options.onChange);
  }

  #forget() {
    this.#state = null;
    this.#race = this.#run = undefined;
    this.#custom = new Uint8Array();
    this.#changed();
  }

  /** @param {Message} message */
  #receive(message) {
    const now = performance.now(), { course, poses, frame, order, yours, strip, custom, state } = message;
    this.#notify(message);
    if (!this.#session.seated) return;
    if (course) this.#race = new Race(course, () => this.#session.oneWay);
    if (state) this.#enter(state, now);
    this.#race?.hold(Boolean(this.#state?.held), now);
    if (poses) this.#race?.receive(poses, now);
    if (frame) this.#race?.receive(posesOf(frame), now);
    if (order && order.course === this.#race?.course.id) this.#race.order = order;
    if (yours && yours.course === this.#race?.course.id) this.#race.own(yours.cars ?? []);
    if (strip) this.#follow(strip, now);
    if (custom) this.#custom = Uint8Array.from(atob(custom), byte => byte.charCodeAt(0));
  }

  /**
   * @param {State} state
   * @param {number} now
   */
  #enter(state, now) {
    this.#state = state;
    this.#stated = now;
    this.#session.playing = state.phase === 'playing';
    if (state.phase === 'waiting') this.#race = this.#run = undefined;
    this.#changed();
  }

  /**
   * @param {Strip} strip
   * @param {number} now
   */
  #follow(strip, now) {
    const run = this.#run?.strip.staging === strip.staging ? this.#run : undefined;
    this.#run = { offset: new Offset(), time: 0, ...run, strip };
    this.#run.offset.observe(strip.now, now);
  }

  /** @param {Message} message */
  #notify({ event: sent, error = null, board = null, rooms = null }) {
    const { onNotice } = this.#options, event = sent ? this.#take(sent) : null;
    if (onNotice && (event || error || board || rooms)) queueMicrotask(() => onNotice({ event, error, board, rooms }));
  }

  /**
   * Gives the race any push that an event has, and returns the event as the game is told of it.
   * @param {RoomEvent} event
   */
  #take({ kind, seat = 0, time = 0, data = '', serious = false, amount = 0, push = null }) {
    const race = this.#race, car = race?.carOf(seat) ?? -1;
    if (push) race?.push(car, push);
    return { kind, seat, car, time, data, serious, amount, push };
  }
}
