import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const home = fileURLToPath(new URL('..', import.meta.url));

/** A server that outlives its test is killed after this many ms. */
export const timeLimit = 180_000;

/** Starts the game's server on a port that the system picks, for the length of a test. */
export async function startServer(t, ...flags) {
  const data = await mkdtemp(join(tmpdir(), 'racekit-'));
  let child;
  const server = {
    port: 0,
    async start() {
      child = spawn(join(home, 'build/rapier'), ['-addr', '127.0.0.1:0', '-data', data, ...flags], { cwd: home, stdio: ['ignore', 'ignore', 'pipe'], timeout: timeLimit });
      server.port = await new Promise((resolve, reject) => {
        child.on('error', reject).on('exit', () => reject(new Error('the server did not start')));
        createInterface(child.stderr).on('line', line => {
          const [, port] = /listening url=http:.*:(\d+)$/.exec(line) ?? [];
          if (port) resolve(Number(port));
          else t.diagnostic(line);
        });
      });
    },
    /** Gives it no chance to save. */
    async kill() {
      server.port = 0;
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
  };
  t.after(async () => {
    await server.kill();
    await rm(data, { recursive: true });
  });
  await server.start();
  return server;
}

/** Starts a relay to wherever the server is listening, which counts the bytes that go each way. */
export async function startRelay(t, server) {
  const relay = { url: '', up: 0, down: 0 };
  const listener = createServer({ noDelay: true }, near => {
    if (!server.port) return near.destroy();
    const far = connect({ host: '127.0.0.1', port: server.port, noDelay: true });
    for (const [from, to, way] of [[near, far, 'up'], [far, near, 'down']]) {
      from.on('data', data => { relay[way] += data.length; }).on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => listener.close());
  relay.url = `ws://127.0.0.1:${listener.address().port}/play`;
  return relay;
}

/** Waits until a client's view is wanted, and returns it. */
export async function until(t, client, wanted) {
  while (!wanted(client.view())) await sleep(20, undefined, { signal: t.signal });
  return client.view();
}
