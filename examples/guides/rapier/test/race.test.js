import assert from 'node:assert/strict';
import { it } from 'node:test';
import { connect } from 'racekit/thin';
import { play } from '../headless.js';
import { startRelay, startServer, timeLimit, until } from './support.js';

const names = ['Ann', 'Bob', 'Cy', 'Di'], cars = 8, mostBytesASecond = 5000;

/** Seats a headless player in a quick room, at a round trip of 150 ms. */
async function seat(t, server, name) {
  const relay = await startRelay(t, server), events = [], errors = [];
  const client = connect({
    url: relay.url, player: crypto.randomUUID(), lag: { roundTrip: 150 },
    onNotice: ({ event, error }) => event ? events.push(event) : errors.push(error),
  });
  t.after(() => client.close());
  await client.join({ way: 'quick', mode: 'stunts', name }, { signal: t.signal });
  return { name, client, relay, events, errors };
}

it('races four headless players and four bots through a crash of the host, with no violation', { timeout: timeLimit }, async t => {
  const server = await startServer(t, '-laps', '1', '-seed', process.env.SEED ?? '1');
  const players = await Promise.all(names.map(name => seat(t, server, name)));
  const { client: first } = players[0];
  first.command({ kind: 'start' });
  const results = Promise.all(players.map(({ client }) => play(client)));
  const violations = () => players.flatMap(({ events }) => events.filter(({ kind }) => kind === 'violation'));
  const inRace = wanted => Promise.race([until(t, first, wanted), results.then(() => assert.fail(`the race is over, after ${JSON.stringify(violations())}`))]);
  const leaderPasses = metres => inRace(({ race }) => race?.cars.some(car => car.distance > metres));

  await leaderPasses(10);
  const start = performance.now(), before = players.map(({ relay }) => ({ ...relay }));
  const { course } = await leaderPasses(280);
  const seconds = (performance.now() - start) / 1000;
  for (const [i, { name, client, relay }] of players.entries()) {
    const [up, down] = ['up', 'down'].map(way => Math.round((relay[way] - before[i][way]) / seconds));
    const simulated = client.view().race?.cars.filter(car => car.mine).length;
    t.diagnostic(`${name} simulates ${simulated} of ${cars} cars, sends ${up} B/s and is sent ${down} B/s`);
    assert.ok(up < mostBytesASecond && down < mostBytesASecond);
  }

  await server.kill();
  await server.start();
  const { race } = await inRace(view => view.race && view.course !== course);
  assert.ok(race.cars.some(car => car.distance > 100), 'the race goes on from its checkpoint');

  const [standings, ...others] = await results, events = players.flatMap(player => player.events);
  const count = kind => events.filter(event => event.kind === kind).length;
  t.diagnostic(`times in ms: ${standings.map(({ time }) => time).join(', ')}; ${count('respawned')} respawns, ${count('missed gate')} missed gates`);
  assert.deepEqual(violations(), []);
  assert.deepEqual(players.flatMap(player => player.errors), []);
  assert.ok(count('pushed') > 0, 'a car took the boost pad');
  assert.equal(standings.length, cars);
  // The race ends when its last player finishes, so a bot may still be on its way.
  const bots = standings.filter(({ seat }) => seat >= names.length), people = standings.filter(({ seat }) => seat < names.length);
  assert.deepEqual(people.filter(({ races: [score], unearned }) => score.estimate || !score.time || unearned), [], 'every player finished');
  assert.deepEqual(bots.filter(({ time }) => !(time > 0 && time < 2 * standings[0].time)), [], 'every bot raced');
  for (const seen of others) assert.deepEqual(seen, standings);
});
