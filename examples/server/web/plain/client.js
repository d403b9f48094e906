// A client for a server that has no WebAssembly to give: the protocol in JSON, with no physics. It draws
// the cars between the server's frames, so the player's answers a round trip late. See docs/protocol.md.
import { RacekitError } from '../js/src/index.js';
import { PlainRun } from './drag.js';
import { Link } from './link.js';
import { PlainRace } from './race.js';

/** @import { Action, Command, Input, Join, Lag, Notice, Refusal } from '../js/src/index.js' */
/** @import { Client, State, View } from '../types.js' */
/** @import { Message } from './link.js' */

/** @implements {Client} */
export class PlainClient {
  #link;
  #options;
  /** @type {Join | undefined} how to get the seat, or to get it back */
  #join;
  /** @type {{ resolve(): void, reject(reason: unknown): void } | undefined} */
  #joining;
  /** @type {Refusal | null} */
  #error = null;
  #seat = -1;
  /** @type {State | null} */
  #state = null;
  #stated = 0;
  #custom = new Uint8Array();
  /** @type {PlainRace | undefined} */
  #race;
  /** @type {PlainRun | undefined} */
  #run;

  /** @param {{ url: URL, player: string, lag: Lag, onChange(): void, onNotice(notice: Notice): void }} options */
  constructor(options) {
    this.#options = options;
    this.#link = new Link(options, () => this.#join, message => this.#receive(message));
  }

  /** @type {Client['join']} */
  join(join, { signal } = {}) {
    this.#join = join;
    this.#link.send({ join });
    return new Promise((resolve, reject) => {
      const joining = this.#joining = { resolve, reject };
      signal?.addEventListener('abort', () => {
        if (this.#joining !== joining) return;
        this.#unseat(signal.reason);
        this.#link.redial(); // so that no late answer seats it
      });
    });
  }

  /** @param {Command} command */
  command(command) {
    if (command.kind === 'leave') this.#unseat();
    this.#request({ command });
  }

  /** @param {string} say */
  say(say) { this.#request({ say }); }

  /** @param {Uint8Array} data */
  custom(data) { this.#request({ custom: btoa(String.fromCharCode(...data)) }); }

  /** @param {Partial<Input>} input */
  drive(input) {
    const drive = this.#race?.drive(input);
    if (drive) this.#link.send({ drive });
  }

  /** @param {Action} action */
  press(action) {
    if (this.#run) this.#request({ press: this.#run.press(action) });
  }

  /** @returns {View} */
  view() {
    const state = this.#state, lane = state?.match?.lanes?.findIndex(({ seat }) => seat === this.#seat) ?? -1;
    const live = !state?.held && (state?.set?.phase === 'countdown' || state?.set?.phase === 'racing');
    return {
      link: this.#link.health, roundTrip: this.#link.roundTrip, error: this.#error,
      state, stateAge: performance.now() - this.#stated, seat: this.#seat, token: this.#join?.way === 'token' ? this.#join.token : '',
      course: this.#race?.course ?? null, race: this.#race?.view(live) ?? null, car: this.#race?.own ?? -1, predicted: false, ahead: 0, custom: this.#custom,
      strip: this.#run?.strip ?? null, dash: this.#run && state?.match && lane >= 0 ? this.#run.dash(lane, state.match.dial) : null,
    };
  }

  rules() { return {}; }

  point() { return null; }

  /** @param {Lag} lag */
  setLag(lag) { this.#link.setLag(lag); }

  close() { this.#link.close(); }

  /** @param {Record<string, unknown>} request */
  #request(request) {
    if (!this.#link.send(request)) throw new RacekitError({ code: 'offline', text: 'the client is not connected' });
  }

  /** @param {unknown} [reason] for any join that is waiting */
  #unseat(reason) {
    this.#joining?.reject(reason);
    this.#join = this.#joining = this.#race = this.#run = undefined;
    this.#state = null;
    this.#custom = new Uint8Array();
  }

  /** @param {Message} message */
  #receive({ seated, state, course, frame, order, strip, custom, event = null, error = null, board = null, rooms = null }) {
    if (seated) {
      const asked = this.#join;
      this.#joining?.resolve();
      this.#unseat();
      this.#seat = seated.seat;
      this.#join = asked?.way === 'watch' ? asked : { way: 'token', token: seated.token };
    }
    if (error && this.#refused(error)) return this.#options.onChange();
    if (event || error || board || rooms) this.#options.onNotice({ event, error, board, rooms });
    if (!this.#join) return;
    if (course) this.#race = new PlainRace(course, this.#seat);
    if (frame && frame.course === this.#race?.course.id) this.#race.receive(frame);
    if (order && order.course === this.#race?.course.id) this.#race.order = order.cars;
    if (strip && strip.staging !== this.#run?.strip.staging) this.#run = new PlainRun(strip);
    if (strip) this.#run?.receive(strip);
    if (custom) this.#custom = Uint8Array.from(atob(custom), byte => byte.charCodeAt(0));
    if (!state) return;
    this.#state = state;
    this.#stated = performance.now();
    this.#link.playing = state.phase === 'playing';
    if (state.phase === 'waiting') this.#race = this.#run = undefined;
    this.#options.onChange();
  }

  /**
   * Returns whether a refusal has been dealt with, and so is no notice.
   * @param {Refusal} error
   */
  #refused(error) {
    const mending = error.request === 'join' && error.code === 'unavailable' && this.#join?.way === 'token';
    if (['replaced', 'denied', 'version'].includes(error.code)) {
      this.#error = error;
      this.close();
      return true;
    }
    if (error.fatal || error.code === 'redirect' || mending) {
      this.#link.redial(error.url);
      return true;
    }
    const answers = error.request === 'join' && Boolean(this.#joining);
    if (error.request === 'join' || !error.request && ['seat_lost', 'internal'].includes(error.code)) this.#unseat(new RacekitError(error));
    return answers;
  }
}
