// Measures the CPU time of a rollback of eight rigid cars in the WebAssembly, in Node, at a round trip of 200 ms.

import { connect } from 'racekit';
import { Engine } from '../src/engine.js';
import { startHost } from '../test/support/host.js';
import { driveUntil, startRace, until } from '../test/support/play.js';

const host = await startHost();
const client = await connect({ url: `${host.url}/plain`, player: 'bench', timeout: 30_000, lag: { roundTrip: 200 } });
const times = { rollback: [], frame: [], mesh: [] };

// The first call to advance the replica after a frame has come is the one that rolls back.
const { call } = Engine.prototype;
let stale = false;
Engine.prototype.call = function (request) {
  const began = process.cpuUsage(), reply = call.call(this, request), { user, system } = process.cpuUsage(began);
  const took = (user + system) / 1000;
  const advances = request.view || request.advance;
  if (request.fetched) times.mesh.push(took);
  if (request.receive) times.frame.push(took);
  if (advances && stale) times.rollback.push(took);
  stale = Boolean(request.receive) || stale && !advances;
  return reply;
};

try {
  await startRace(client, { way: 'host', mode: 'stunts' });
  await until(client, view => view.predicted);
  await driveUntil(client, view => view.race.clock > 2000);
  times.rollback.length = times.frame.length = 0;
  const view = await driveUntil(client, view => view.race.clock > 17_000);
  if (!view.predicted || view.race.cars.length !== 8) throw new Error('eight cars are not being predicted');
  const at = (all, share) => Number(all.sort((a, b) => a - b)[Math.floor(share * all.length)].toFixed(2));
  console.table(Object.entries(times).map(([what, all]) => ({ what, calls: all.length, 'median ms': at(all, 0.5), '95th ms': at(all, 0.95) })));
} finally {
  client.close();
  await host.stop();
}
