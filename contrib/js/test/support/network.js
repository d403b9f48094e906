// Stands in for the clock, the timers and WebSocket, so that a test plays the server and time passes only when it says.

import { setImmediate } from 'node:timers';

export const roundTrip = 150;

/** Lets the client's promises and callbacks run. */
export const settle = () => new Promise(resolve => setImmediate(resolve));

/** A message is an object, or hexadecimal if it is packed. Pings are answered after a round trip, unless `silent` is set. */
export function fakeNetwork(t) {
  let now = 0, pongs = [];
  const network = {
    sockets: [],
    silent: false,
    get socket() { return network.sockets.at(-1); },
    async open() {
      await settle();
      network.socket.onopen();
      await settle();
    },
    async receive(...messages) {
      for (const message of messages) network.socket.deliver(message);
      await settle();
    },
    /** Returns what has been sent on the newest connection since the last call, but for pings. */
    sent: () => network.socket?.sent.splice(0) ?? [],
    async runTo(time) {
      while (now < time) {
        const passed = Math.min(25, time - now);
        now += passed;
        for (const { socket, sent } of pongs.filter(({ due }) => due <= now)) socket.deliver({ pong: { sent } });
        pongs = pongs.filter(({ due }) => due > now);
        t.mock.timers.tick(passed);
        await settle();
      }
    },
    run: ms => network.runTo(now + ms),
  };

  class Socket {
    bufferedAmount = 0;
    closed = false;
    sent = [];
    pings = 0;

    constructor(url) {
      this.url = url;
      network.sockets.push(this);
    }

    send(data) {
      const message = typeof data === 'string' ? JSON.parse(data) : Buffer.from(data).toString('hex');
      if (!message.ping) return this.sent.push(message);
      this.pings++;
      if (!network.silent) pongs.push({ socket: this, sent: message.ping.sent, due: now + roundTrip });
    }

    deliver(message) {
      if (!this.closed) this.onmessage({ data: typeof message === 'string' ? Uint8Array.from(Buffer.from(message, 'hex')).buffer : JSON.stringify(message) });
    }

    close() {
      this.closed = true;
      this.onclose?.();
    }
  }

  const { WebSocket } = globalThis;
  globalThis.WebSocket = Socket;
  t.after(() => { globalThis.WebSocket = WebSocket; });
  t.mock.method(performance, 'now', () => now);
  t.mock.timers.enable({ apis: ['setInterval', 'setTimeout'] });
  return network;
}
