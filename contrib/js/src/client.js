import { Engine } from './engine.js';
import { RacekitError, textOf } from './error.js';
import { fetchMesh } from './fetch.js';
import { checkLag } from './lag.js';
import { Link } from './link.js';
import { checkOptions } from './options.js';

/**
 * @import { Reply } from './engine.js'
 * @import { Command, Course, Join, State } from './protocol.js'
 * @import { Action, Assists, Input, Lag, Mesh, Options, Rule, View } from './types.js'
 */

/** The longest that the replica goes without being advanced, in ms, while nobody asks for a view. */
const idleTime = 25;

const optionNames = ['url', 'wasm', 'player', 'webTransport', 'lag', 'predictAll', 'delay', 'timeout', 'fetchMesh', 'onChange', 'onNotice'];

/**
 * Loads the WebAssembly, and returns a client that has started to connect. Close it when done.
 * @param {Options} options
 */
export async function connect(options) {
  const urls = checkOptions(options, optionNames);
  const engine = await Engine.start(options.wasm ?? new URL('../racekit.wasm', import.meta.url));
  return new Client(engine, urls, options);
}

/** One player's connection to a game. It reconnects by itself. A call that is refused throws a {@link RacekitError}. */
export class Client {
  #engine;
  #link;
  #options;
  #timer;
  #epoch = performance.now();
  #advanced = -Infinity;
  #closed = new AbortController();
  /** @type {{resolve(): void, reject(reason: unknown): void} | undefined} */
  #joining;
  /** @type {State | null} */
  #state = null;
  /** @type {Course | null} */
  #course = null;
  /** @type {RacekitError | undefined} set if the WebAssembly has stopped */
  #crash;

  /**
   * Use {@link connect}.
   * @param {Engine} engine
   * @param {string[]} urls
   * @param {Options} options
   */
  constructor(engine, urls, options) {
    const { predictAll, delay, timeout } = options;
    this.#engine = engine;
    this.#options = options;
    this.#link = new Link(options, request => this.#tend(request));
    this.#call({ start: { urls, predictAll, delay, timeout, seed: Math.floor(Math.random() * 2 ** 53) } });
    this.#timer = setInterval(() => this.#tend(), idleTime);
    this.#tend();
  }

  /** What carries the present connection, or null while there is none. */
  get transport() { return this.#link.transport; }

  /**
   * Asks for a seat and waits for it, following any redirect. From then on the client gets it back after any drop.
   * @param {Join} join
   * @param {{signal?: AbortSignal}} [options] without a signal, it waits for as long as the server cannot be reached
   * @returns {Promise<void>}
   */
  async join(join, { signal } = {}) {
    signal?.throwIfAborted();
    this.#call({ join });
    const cancel = () => {
      this.#joining?.reject(signal?.reason);
      this.#joining = undefined;
      this.#tend({ cancelJoin: true });
    };
    signal?.addEventListener('abort', cancel);
    try {
      await new Promise((resolve, reject) => { this.#joining = { resolve: () => resolve(undefined), reject }; });
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /**
   * Sends a command. Any refusal, board or directory comes to `onNotice`.
   * @param {Command} command
   */
  command(command) { this.#call({ send: { command } }); }

  /**
   * Sends the game a message, such as chat or an emote.
   * @param {string} text
   */
  say(text) { this.#call({ send: { say: text } }); }

  /**
   * Sends a command to one of the race's rules.
   * @param {string} kind
   * @param {string} data
   */
  rule(kind, data) { this.#call({ send: { rule: { kind, data } } }); }

  /**
   * Sends a command of a studio's own game.
   * @param {Uint8Array} data
   */
  custom(data) { this.#call({ send: { custom: data } }); }

  /**
   * Sets the controls, which hold until the next call. A tap of the nitro or of a button counts, however short.
   * @param {Partial<Input>} input whatever is left out is released
   */
  drive(input) { this.#call({ drive: input }); }

  /**
   * Applies assists at each tick, while the player's vehicle is a four-wheel car.
   * @param {boolean | Partial<Assists>} assists true for racekit's own choice for keys, or false for none
   */
  assist(assists) { this.#call({ assist: typeof assists === 'boolean' ? { default: assists } : assists }); }

  /**
   * Makes a drag racer's press, at this moment. The view answers a millisecond later.
   * @param {Action} action
   * @param {number} [gear] to shift to, or else the next
   */
  press(action, gear) { this.#call({ press: { action, gear } }); }

  /**
   * Predicts up to the present, and returns what to draw. Call it once for each picture.
   * @returns {View}
   */
  view() {
    this.#advanced = performance.now();
    const { view, shared } = this.#call({ view: true });
    if (shared?.state) this.#state = shared.state.to;
    if (shared?.course) this.#course = shared.course.to;
    return { ...view, state: this.#state, course: this.#course };
  }

  /** Returns the race's events since the last call, for sounds and effects. Up to 1,024 are kept. */
  events() { return this.#call({ events: true }).events; }

  /**
   * Returns the race's rules by kind, as of the latest view. There are none unless that is `predicted`.
   * @returns {Record<string, Rule | undefined>}
   */
  rules() { return Object.fromEntries(this.#call({ rules: true }).rules.map(({ kind, rule }) => [kind, rule])); }

  /**
   * Returns where a place on the track is in the world, or null outside a race.
   * @param {number} distance m past the start line, on any lap
   * @param {number} [offset] m to the left of the centre line
   */
  point(distance, offset) { return this.#call({ point: { distance, offset } }).point; }

  /**
   * Returns the track's ground and walls, to draw. It is null outside a race, and until a route's mesh has been fetched.
   * It refuses a mesh of over 800,000 triangles.
   * @returns {Mesh | null}
   */
  mesh() {
    const { mesh } = this.#call({ mesh: true });
    return mesh && { ...mesh, positions: new Float32Array(mesh.positions.buffer) };
  }

  /**
   * Changes the simulated lag, for every message from now on.
   * @param {Lag} lag
   */
  setLag(lag) { this.#link.lag = checkLag(lag); }

  /** Hangs up for good. The seat is held as for any drop; to give it up, first send the command `leave`. */
  close() { this.#tend({ close: true }); }

  /**
   * Makes a call that nobody waits for, and advances the replica if that is due.
   * A hidden tab's timers sleep, so each message is a chance to do so too.
   * @param {object} [request]
   */
  #tend(request) {
    try {
      if (request) this.#call(request);
      if (performance.now() - this.#advanced < idleTime - 1) return;
      this.#advanced = performance.now();
      this.#call({ advance: true });
    } catch (thrown) {
      if (thrown !== this.#crash) throw thrown;
    }
  }

  /** @param {object} request */
  #call(request) {
    const reply = this.#ask(request), { onChange, onNotice } = this.#options;
    for (const task of reply.tasks) {
      if (task.kind === 'fetch') void this.#fetch(task.url);
      else this.#link.carryOut(task);
    }
    if (reply.closed) this.#stop();
    if (!reply.joining) this.#answerJoin(reply.refusal && new RacekitError(reply.refusal));
    // These run later, so that they may call the client, or throw.
    if (onNotice) for (const notice of reply.notices) queueMicrotask(() => onNotice(notice));
    if (onChange && reply.changed) queueMicrotask(onChange);
    if (reply.error) throw new RacekitError(reply.error);
    return reply;
  }

  /**
   * Calls the WebAssembly. If that ever stops, as when it runs out of memory, every later call throws.
   * @param {object} request
   * @returns {Reply}
   */
  #ask(request) {
    if (this.#crash) throw this.#crash;
    try {
      return this.#engine.call({ now: performance.now() - this.#epoch, ...request });
    } catch (thrown) {
      if (thrown instanceof RacekitError) throw thrown;
      this.#crash = new RacekitError({ code: 'closed', text: `the client has stopped: ${textOf(thrown)}` });
      this.#stop();
      this.#link.hangUp();
      this.#answerJoin(this.#crash);
      if (this.#options.onChange) queueMicrotask(this.#options.onChange);
      throw this.#crash;
    }
  }

  /** @param {string} url */
  async #fetch(url) { this.#tend({ fetched: await fetchMesh(url, this.#closed.signal, this.#options.fetchMesh) }); }

  #stop() {
    clearInterval(this.#timer);
    this.#closed.abort();
  }

  /** @param {RacekitError | null} refusal */
  #answerJoin(refusal) {
    if (refusal) this.#joining?.reject(refusal);
    else this.#joining?.resolve();
    this.#joining = undefined;
  }
}
