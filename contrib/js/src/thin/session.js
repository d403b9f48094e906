// A connection that mends itself, and gets its seat back: see "A connection" and "Errors" in docs/protocol.md. Times are in ms.

import { RacekitError, textOf } from '../error.js';
import { Link } from '../link.js';
import { marker, unpack } from './packed.js';

/**
 * @import { News } from '../link.js'
 * @import { Board, Command, Course, Join, Refusal, RoomEvent, Rooms, State, Strip } from '../protocol.js'
 * @import { Frame } from './frames.js'
 * @import { Poses } from './packed.js'
 * @import { Order } from './race.js'
 * @import { Options, View } from './types.js'
 */

/**
 * @typedef {Partial<{
 *   welcome: object, pong: {sent: number}, seated: {seat: number, token: string}, state: State, course: Course, poses: Poses, frame: Frame,
 *   order: Order, yours: {course: number, cars: number[] | null}, strip: Strip, custom: string,
 *   event: RoomEvent | null, error: Refusal | null, board: Board | null, rooms: Rooms | null,
 * }>} Message
 */

/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} receive is given each message that the session has not dealt with
 * @property {() => void} forget is called when all that was known of the room is out of date
 * @property {() => void} changed is called when the link's phase has changed
 */

const version = 2;
const keepAlive = 100, pingInterval = 500, joinTime = 6000, firstRetry = 100, lastRetry = 1000;

/** A round trip over this is slow. */
const slowTrip = 300;

const keptTrips = 8, mostOneWay = 200;

/** How long a join on a connection that was given up may yet arrive, and take the seat from its successor. */
const strayTime = 30_000;

/** A longer report goes by the stream, as it might not fit in a datagram. */
const mostDatagramBytes = 1000;

/** @type {(code: string, text: string) => Refusal} */
const refusal = (code, text) => ({ code, text, fatal: false, request: '', url: '' });

export class Session {
  link;
  /** @type {Refusal | null} */
  error = null;
  seat = -1;
  /** Whether the server must be sent something every 100 ms. */
  playing = false;
  /** @type {'connecting' | 'open' | 'closed'} */
  #phase = 'connecting';
  /** @type {'idle' | 'dialling' | 'connected'} */
  #socket = 'idle';
  #urls;
  #poses;
  #timeout;
  #listener;
  #timer = setInterval(() => this.#tend(), keepAlive / 4);
  #host = 0;
  /** Where the server has said that the room is, or empty. */
  #redirect = '';
  /** @type {Join | undefined} how to get the seat, or to get it back */
  #join;
  /** @type {{resolve(): void, reject(reason: unknown): void} | undefined} */
  #joining;
  /** A join or an `again` has yet to be answered. */
  #asking = false;
  /** @type {number[]} when each connection was given up with its join unanswered */
  #strays = [];
  /** @type {number[]} */
  #trips = [];
  #wait = firstRetry;
  #dialAt = 0;
  #heard = 0;
  #sent = 0;
  #pinged = -Infinity;
  #tended = 0;

  /**
   * @param {string[]} urls
   * @param {Options} options
   * @param {Listener} listener
   */
  constructor(urls, options, listener) {
    this.link = new Link(options, news => this.#hear(news));
    this.#urls = urls;
    this.#poses = !options.gauges;
    this.#timeout = options.timeout ?? 2000;
    this.#listener = listener;
    this.#tend();
  }

  get seated() { return Boolean(this.#join) && !this.#joining; }

  get token() { return this.seated && this.#join?.way === 'token' ? this.#join.token : ''; }

  get roundTrip() { return Math.round(this.#trips.at(-1) ?? 0); }

  /** How long the server's messages take to come. */
  get oneWay() { return this.#trips.length ? Math.min(Math.min(...this.#trips) / 2, mostOneWay) : 0; }

  /** @returns {View['link']} */
  get health() {
    if (this.#phase !== 'open') return this.#phase;
    return this.roundTrip > slowTrip || performance.now() - this.#heard > pingInterval + slowTrip ? 'slow' : 'good';
  }

  /**
   * @param {Join} join
   * @param {AbortSignal} [signal]
   */
  async join(join, signal) {
    signal?.throwIfAborted();
    if (this.#phase === 'closed') throw this.#offline();
    if (this.#join) throw new RacekitError(refusal('phase', 'the client has a seat, or is asking for one: leave it first'));
    const cancel = () => {
      this.#unseat(signal?.reason);
      if (this.#asking) this.#redial(); // so that no late answer seats it
    };
    signal?.addEventListener('abort', cancel);
    try {
      await new Promise((resolve, reject) => {
        this.#join = join;
        this.#joining = { resolve: () => resolve(undefined), reject };
        this.#ask();
      });
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** @param {Command} command */
  command(command) {
    if (command.kind === 'leave' && this.#phase === 'connecting') return this.#giveUp();
    this.request({ command });
    if (command.kind === 'leave') this.#unseat(new RacekitError(refusal('no_seat', 'the player has left')));
    if (command.kind === 'again') this.#asking = true;
  }

  /**
   * Sends a request, or throws if there is no connection.
   * @param {object} request
   */
  request(request) {
    if (this.#phase !== 'open') throw this.#offline();
    this.#send(request);
  }

  /**
   * Sends what will soon be out of date, if there is a connection. Returns whether there was.
   * @param {object | Uint8Array<ArrayBuffer>} request
   */
  offer(request) {
    if (this.#phase === 'open') this.#send(request);
    return this.#phase === 'open';
  }

  close(reason = refusal('closed', 'the client has been closed')) {
    if (this.#phase === 'closed') return;
    clearInterval(this.#timer);
    this.link.hangUp();
    this.#socket = 'idle';
    this.error = reason;
    if (this.#joining) this.#unseat(new RacekitError(reason));
    this.#enter('closed');
  }

  #offline() {
    return new RacekitError(this.#phase === 'closed' ? refusal('closed', 'the client is closed') : refusal('offline', 'the client is not connected'));
  }

  /** Forgets the seat while there is no connection to leave it by. The server holds it as for any drop. */
  #giveUp() {
    this.#unseat(this.#offline());
    if (this.#asking) this.#redial();
  }

  /** @param {'connecting' | 'open' | 'closed'} phase */
  #enter(phase) {
    if (phase !== this.#phase) this.#listener.changed();
    this.#phase = phase;
  }

  /** @param {object | Uint8Array<ArrayBuffer>} request */
  #send(request) {
    const data = request instanceof Uint8Array ? /** @type {Uint8Array<ArrayBuffer>} */ (request) : JSON.stringify(request);
    const datagram = typeof data !== 'string' && data.length <= mostDatagramBytes && this.link.transport === 'webtransport';
    this.link.send(data, datagram);
    this.#sent = performance.now();
  }

  #ask() {
    if (!this.#join || this.#socket !== 'connected') return;
    this.#send({ join: this.#redirect ? { ...this.#join, redirected: true } : this.#join });
    this.#asking = true;
  }

  /** @param {unknown} [reason] for any join that is waiting */
  #unseat(reason) {
    this.#joining?.reject(reason);
    this.#join = this.#joining = undefined;
    this.#redirect = '';
    this.seat = -1;
    this.playing = false;
    this.#listener.forget();
  }

  /** Hangs up, and connects again in a moment: to the next host, unless it has been redirected. */
  #redial(redirect = '') {
    const now = performance.now();
    if (this.#asking) this.#strays = [...this.#strays.filter(at => now - at < strayTime), now];
    if (this.#phase !== 'open' && !redirect) this.#host++;
    this.link.hangUp();
    this.#socket = 'idle';
    this.#asking = false;
    this.#redirect = redirect;
    this.#dialAt = now + this.#wait * (1 + Math.random()) / 2; // so that a host's players do not all come back at once
    this.#wait = Math.min(2 * this.#wait, lastRetry);
    this.#enter('connecting');
  }

  /** A hidden tab's timers sleep, so each message is also a chance to do this. */
  #tend() {
    const now = performance.now(), asleep = now - this.#tended > pingInterval;
    this.#tended = now;
    if (this.#phase === 'closed') return;
    if (this.#socket === 'idle') {
      if (now >= this.#dialAt) this.#dial(now);
      return;
    }
    // After a stall of its own, the client first reads what has come meanwhile.
    const patience = this.#asking || this.#socket === 'dialling' ? Math.max(joinTime, this.#timeout) : this.#timeout;
    if (now - this.#heard > (asleep ? 2 * patience : patience)) return this.#lose('the server is silent');
    if (this.#socket === 'connected' && (now - this.#pinged >= pingInterval || this.playing && now - this.#sent >= keepAlive)) {
      this.#pinged = now;
      this.#send({ ping: { sent: Math.round(now) } });
    }
  }

  /** @param {number} now */
  #dial(now) {
    this.#socket = 'dialling';
    this.#heard = now;
    void this.link.dial(this.#redirect || this.#urls[this.#host % this.#urls.length]);
  }

  /** @param {string} why */
  #lose(why) {
    this.error = refusal('offline', why);
    this.#redial();
  }

  /** @param {News} news */
  #hear({ opened, receive, lost }) {
    this.#heard = performance.now();
    if (lost !== undefined) this.#lose(lost);
    if (opened) {
      this.#socket = 'connected';
      this.#pinged = -Infinity;
      this.#send({ hello: { version, player: opened.player, poses: this.#poses } });
      this.#ask();
    }
    if (receive) this.#read(receive);
    this.#tend();
  }

  /** @param {Uint8Array} bytes */
  #read(bytes) {
    /** @type {Message} */
    let message;
    try {
      message = bytes[0] === marker ? { poses: unpack(bytes) } : JSON.parse(new TextDecoder().decode(bytes)) ?? {};
    } catch (thrown) {
      return this.#lose(`the server's message cannot be read: ${textOf(thrown)}`);
    }
    const { welcome, pong, seated, state, error } = message;
    if (pong) this.#trips = [...this.#trips.slice(1 - keptTrips), Math.max(this.#heard - (pong.sent ?? 0), 0)];
    if (seated) this.#takeSeat(seated);
    if (state && this.#phase === 'open' && this.seated && state.phase === 'waiting') this.#asking = false; // the host's `again` has reopened the room
    if (!(error && this.#refused(error))) this.#listener.receive(message);
    if (this.#socket === 'connected' && !this.#asking && (welcome || seated || error)) {
      this.error = null;
      this.#wait = firstRetry;
      this.#enter('open');
    }
  }

  /** @param {{seat?: number, token: string}} seated */
  #takeSeat({ seat = 0, token }) {
    this.#asking = false;
    if (!this.#join) return; // it has left since it asked
    this.#joining?.resolve();
    this.#joining = undefined;
    if (this.#join.way !== 'watch') this.#join = { way: 'token', token };
    this.seat = seat;
    this.#listener.forget();
  }

  /**
   * Returns whether a refusal has been dealt with, and so is no notice.
   * @param {Refusal} error
   */
  #refused(error) {
    const { code, request } = error, answersJoin = request === 'join';
    if (answersJoin || request === 'again') this.#asking = false;
    this.#strays = this.#strays.filter(at => this.#heard - at < strayTime);
    if (code === 'replaced' && this.#strays.shift() !== undefined) this.#redial();
    else if (['replaced', 'denied', 'version'].includes(code)) this.close(error);
    else if (code === 'redirect') this.#redial(error.url);
    else if (error.fatal || answersJoin && code === 'unavailable' && this.seated) this.#lose(error.text);
    else {
      const awaited = answersJoin && Boolean(this.#joining);
      if (answersJoin || !request && ['seat_lost', 'internal'].includes(code)) this.#unseat(new RacekitError(error));
      return awaited;
    }
    return true;
  }
}
