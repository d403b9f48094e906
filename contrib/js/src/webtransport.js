// The client's side of docs/webtransport.md.

import { textOf } from './error.js';

/** @import { Connection, Listener } from './dial.js' */

const mostFrameBytes = 16 << 20;
/** How long the server has to read the last messages, in ms. */
const farewellTime = 1000;

/**
 * Returns the hashes of a server's own certificates. A server that lists none must have one that the browser trusts.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<WebTransportHash[]>}
 */
async function hashesAt(url, signal) {
  try {
    const response = await fetch(url.replace(/^ws/, 'http'), { signal, cache: 'no-store' });
    const { hashes } = /** @type {{hashes: number[][]}} */ (await response.json());
    return hashes.map(hash => ({ algorithm: 'sha-256', value: Uint8Array.from(hash) }));
  } catch {
    return [];
  }
}

/** @param {Uint8Array} data */
function frame(data) {
  const framed = new Uint8Array(4 + data.length);
  new DataView(framed.buffer).setUint32(0, data.length);
  framed.set(data, 4);
  return framed;
}

/**
 * Returns a function that takes a stream's chunks, and passes on each whole frame.
 * @param {(message: Uint8Array) => void} receive
 */
export function unframe(receive) {
  const header = new Uint8Array(4);
  let part = header, filled = 0;
  return (/** @type {Uint8Array} */ chunk) => {
    while (chunk.length > 0 || filled === part.length) {
      const taken = chunk.subarray(0, part.length - filled);
      part.set(taken, filled);
      filled += taken.length;
      chunk = chunk.subarray(taken.length);
      if (filled < part.length) return;
      filled = 0;
      if (part === header) {
        const size = new DataView(header.buffer).getUint32(0);
        if (size > mostFrameBytes) throw new Error(`a frame of ${size} bytes is over the limit of ${mostFrameBytes}`);
        part = new Uint8Array(size);
      } else {
        receive(part);
        part = header;
      }
    }
  };
}

/**
 * @param {ReadableStream<Uint8Array>} stream
 * @param {(chunk: Uint8Array) => void} take
 */
async function drain(stream, take) {
  const reader = stream.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) take(read.value);
}

/**
 * @param {string} url the WebSocket's
 * @param {Listener} listener
 * @param {AbortSignal} signal gives up dialling
 * @returns {Promise<Connection>}
 */
export async function dialWebTransport(url, listener, signal) {
  const hashes = await hashesAt(url, signal);
  signal.throwIfAborted();
  if (!hashes.length && !url.startsWith('wss:')) throw new Error(`${url} does not offer WebTransport`);
  const address = new URL(url);
  const port = address.port || (address.protocol === 'wss:' ? 443 : 80);
  const session = new WebTransport(`https://${address.hostname}:${port}${address.pathname}${address.search}`, hashes.length ? { serverCertificateHashes: hashes } : {});
  session.closed.catch(() => {}); // the stream fails too
  const end = () => session.close();
  signal.addEventListener('abort', end);
  const stream = await session.ready.then(() => session.createBidirectionalStream()).finally(() => signal.removeEventListener('abort', end));

  const lose = (/** @type {unknown} */ why) => listener.lost(textOf(why));
  const frames = stream.writable.getWriter();
  // The standard has replaced writable with createWritable, and browsers have one or the other.
  const path = /** @type {WebTransportDatagramDuplexStream & {createWritable?(): WritableStream}} */ (session.datagrams);
  const datagrams = (path.createWritable?.() ?? path.writable).getWriter();
  drain(stream.readable, unframe(listener.receive)).then(() => lose('the server has closed the stream'), lose);
  drain(path.readable, data => listener.receive(data, true)).catch(() => {}); // the stream may still have the last messages
  return {
    transport: 'webtransport',
    send(message, datagram) {
      const data = typeof message === 'string' ? new TextEncoder().encode(message) : message;
      if (datagram) datagrams.write(data).catch(() => {}); // it is lost, as any may be
      else frames.write(frame(data)).catch(lose);
    },
    close() {
      frames.close().catch(end);
      setTimeout(end, farewellTime);
    },
  };
}
