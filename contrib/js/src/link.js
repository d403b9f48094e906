// The sockets of a client: it says when to dial, write and hang up, and this does it.

import { Dialer } from './dial.js';
import { textOf } from './error.js';
import { checkLag, DelayLine } from './lag.js';

/**
 * @import { Connection } from './dial.js'
 * @import { Task } from './engine.js'
 * @import { Options } from './types.js'
 */

/**
 * What has become of the connection. One part is set.
 * @typedef {{opened?: {player: string, datagrams: boolean}, receive?: Uint8Array, lost?: string}} News
 */

export class Link {
  lag;
  #player;
  #dialer;
  #tell;
  #attempt = new AbortController();
  #outward = new DelayLine();
  /** @type {Connection | undefined} */
  #connection;

  /**
   * @param {Pick<Options, 'player' | 'webTransport' | 'lag'>} options
   * @param {(news: News) => void} tell
   */
  constructor({ player = '', webTransport = true, lag = {} }, tell) {
    this.lag = checkLag(lag);
    this.#player = player;
    this.#dialer = new Dialer(webTransport);
    this.#tell = tell;
  }

  get transport() { return this.#connection?.transport ?? null; }

  /** @param {Task} task */
  carryOut({ kind, url, data }) {
    if (kind === 'dial') void this.dial(url);
    else if (kind === 'hang up') this.hangUp();
    else this.send(data, kind === 'datagram');
  }

  /** @type {Connection['send']} */
  send(data, datagram) {
    const connection = this.#connection;
    this.#outward.pass(this.lag, datagram, () => connection?.send(data, datagram));
  }

  hangUp() {
    const connection = this.#connection;
    this.#attempt.abort();
    this.#connection = undefined;
    if (connection) this.#outward.pass(this.lag, false, () => connection.close());
  }

  /** @param {string} url */
  async dial(url) {
    this.#attempt = new AbortController();
    const { signal } = this.#attempt, inward = new DelayLine();
    const tell = (/** @type {News} */ news) => signal.aborted || this.#tell(news);
    try {
      const player = typeof this.#player === 'function' ? await this.#player() : this.#player;
      if (typeof player !== 'string') throw new TypeError('player must be text, or a function that gives text');
      const connection = await this.#dialer.dial(url, {
        receive: (receive, datagram = false) => inward.pass(this.lag, datagram, () => tell({ receive })),
        lost: lost => inward.pass(this.lag, false, () => tell({ lost })),
      }, signal);
      if (signal.aborted) return connection.close();
      this.#connection = connection;
      this.#outward = new DelayLine();
      tell({ opened: { player, datagrams: connection.transport === 'webtransport' } });
    } catch (thrown) {
      tell({ lost: textOf(thrown) });
    }
  }
}
