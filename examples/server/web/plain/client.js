// Plays by the package's thin client where the server has no WebAssembly to give. The cars are drawn between the server's frames,
// so the player's answers a round trip late. This gives the page what the predicting client would.
import { connect } from '../js/src/thin/index.js';
import { PlainRun } from './drag.js';
import { Keys, raceOf } from './race.js';

/** @import { Action, Command, Input, Join, Lag } from '../js/src/index.js' */
/** @import { Options } from '../js/src/thin/index.js' */
/** @import { Client, View } from '../types.js' */

/** How many ms in the past the cars are drawn. It is short, as the player steers by what is drawn. */
const delay = 40;

/** @implements {Client} */
export class PlainClient {
  #thin;
  /** @type {Keys | undefined} */
  #keys;
  /** @type {PlainRun | undefined} */
  #run;

  /** @param {Options} options */
  constructor(options) { this.#thin = connect({ ...options, gauges: true, delay, timeout: 3000, webTransport: false }); }

  /**
   * @param {Join} join
   * @param {{ signal?: AbortSignal }} [options]
   */
  join(join, options) { return this.#thin.join(join, options); }

  /** @param {Command} command */
  command(command) { this.#thin.command(command); }

  /** @param {string} text */
  say(text) { this.#thin.say(text); }

  /** @param {Uint8Array} data */
  custom(data) { this.#thin.custom(data); }

  /** @param {Partial<Input>} controls */
  drive(controls) {
    const { course, race, car } = this.view();
    if (!course || !race?.cars[car]) return;
    if (this.#keys?.course !== course) this.#keys = new Keys(course);
    const input = this.#keys.input(controls, race.cars[car], course.cars[car].kind);
    if (input) this.#thin.drive(input);
  }

  /** @param {Action} action */
  press(action) {
    const at = this.#thin.press(action);
    this.view(); // which notes any new run
    this.#run?.press(action, at);
  }

  /** @returns {View} */
  view() {
    const view = this.#thin.view(), { state, strip } = view, lane = state?.match?.lanes?.findIndex(({ seat }) => seat === view.seat) ?? -1;
    if (strip?.staging !== this.#run?.staging) this.#run = strip ? new PlainRun(strip.staging) : undefined;
    const dash = this.#run && strip && state?.match && lane >= 0 ? this.#run.dash(strip, view.stripTime, lane, state.match.dial) : null;
    return { ...view, race: raceOf(view), dash, predicted: false, ahead: 0 };
  }

  rules() { return {}; }

  point() { return null; }

  /** @param {Lag} lag */
  setLag(lag) { this.#thin.setLag(lag); }

  close() { this.#thin.close(); }
}
