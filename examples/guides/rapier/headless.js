// A player with no page. `node headless.js ws://127.0.0.1:8080/play` races once, and prints the standings.
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'racekit/thin';
import { Heat } from './web/heat.js';

/** @import { Client } from 'racekit/thin' */

/**
 * Drives every car that a seated client is given until its room has finished, and returns the standings.
 * @param {Client} client
 */
export async function play(client) {
  /** @type {Heat | undefined} */
  let heat;
  for (;;) {
    await sleep(10);
    const { link, error, state, seat, race } = client.view();
    if (link === 'closed' || seat < 0) throw new Error(error?.text ?? 'the seat is lost');
    if (state?.phase === 'finished') return state.set?.standings ?? [];
    if (!race?.route) continue;
    if (heat?.route !== race.route) {
      heat?.free();
      heat = new Heat(client, race.route, race.cars.length);
    }
    heat.update(race, new Map());
  }
}

if (process.argv[1] === import.meta.filename) {
  const client = connect({ url: process.argv[2] ?? 'ws://127.0.0.1:8080/play', player: crypto.randomUUID() });
  await client.join({ way: 'quick', mode: 'stunts', name: 'Headless' }, { signal: AbortSignal.timeout(10_000) });
  const standings = await play(client), seats = client.view().state?.seats ?? [];
  console.table(standings.map(({ seat, time }) => ({ name: seats[seat].name, seconds: time / 1000 })));
  client.close();
}
