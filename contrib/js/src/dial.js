// Chooses between WebTransport and a WebSocket, as the Go client's webtransport.Dialer does.

import { dialWebSocket } from './websocket.js';
import { dialWebTransport } from './webtransport.js';

/**
 * @import { Transport } from './types.js'
 */

/**
 * @typedef {object} Connection
 * @property {Transport} transport
 * @property {(data: Uint8Array<ArrayBuffer> | string, datagram: boolean) => void} send
 * @property {() => void} close ends it once what was sent has gone
 */

/**
 * @typedef {object} Listener
 * @property {(data: Uint8Array, datagram?: boolean) => void} receive
 * @property {(why: string) => void} lost
 */

/** How long WebTransport is tried alone, and how long a host that lacks it is remembered, in ms. */
const headStart = 300, remember = 5 * 60_000;

export class Dialer {
  #webTransport;
  /** @type {Map<string, number>} until when each URL is dialled by WebSocket alone */
  #plainUntil = new Map();

  /** @param {boolean} webTransport */
  constructor(webTransport) { this.#webTransport = webTransport && 'WebTransport' in globalThis; }

  /**
   * @param {string} url
   * @param {Listener} listener
   * @param {AbortSignal} signal gives up dialling
   */
  async dial(url, listener, signal) {
    const until = this.#plainUntil.get(url) ?? 0, plain = !this.#webTransport || performance.now() < until;
    this.#plainUntil.delete(url); // so that it is forgotten if this fails
    const connection = await (plain ? dialWebSocket : dialEither)(url, listener, signal);
    if (connection.transport === 'websocket') this.#plainUntil.set(url, plain ? until : performance.now() + remember);
    return connection;
  }
}

/** @type {typeof dialWebSocket} */
async function dialEither(url, listener, signal) {
  const over = new AbortController();
  signal.addEventListener('abort', () => over.abort());
  signal.throwIfAborted();

  // Only the first to connect is kept, and heard.
  const attempt = async (/** @type {typeof dialWebSocket} */ dial) => {
    let won = false;
    const connection = await dial(url, {
      receive: (data, datagram) => won && listener.receive(data, datagram),
      lost: why => won && listener.lost(why),
    }, over.signal);
    won = !over.signal.aborted;
    over.abort();
    if (won) return connection;
    connection.close();
    throw over.signal.reason;
  };
  const quic = attempt(dialWebTransport);
  const turn = Promise.race([quic.catch(() => {}), new Promise(resolve => setTimeout(resolve, headStart))]);
  const tcp = turn.then(() => attempt(dialWebSocket));
  return Promise.any([quic, tcp]).catch(() => tcp);
}
