// Holds the thin client to the recorded exchange: see "Testing a client" in docs/protocol.md.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { it } from 'node:test';
import { connect } from 'racekit/thin';
import { unpack } from '../src/thin/packed.js';
import { inPackage } from './support/host.js';
import { fakeNetwork, settle } from './support/network.js';

const steps = JSON.parse(await readFile(inPackage('../../netplay/testdata/engine.json'), 'utf8'));

const vector = ([x, y, z, w]) => w === undefined ? { x, y, z } : { x, y, z, w };
const poseOf = ({ pos, rot, vel }) => ({ pos: vector(pos), rot: vector(rot), vel: vector(vel) });
const bytesOf = hex => Uint8Array.from(Buffer.from(hex, 'hex'));
const withoutZeros = value => JSON.parse(JSON.stringify(value, (_, part) => part || undefined));

function assertNear(actual, expected, within) {
  const apart = Math.hypot(...['x', 'y', 'z'].map(axis => actual[axis] - expected[axis]));
  assert.ok(apart <= within, `${JSON.stringify(actual)} is ${apart} from ${JSON.stringify(expected)}`);
}

function assertPose(actual, expected, within) {
  assertNear(actual.pos, expected.pos, within);
  assertNear(actual.vel, expected.vel, within);
  const alike = ['x', 'y', 'z', 'w'].reduce((sum, part) => sum + actual.rot[part] * expected.rot[part], 0);
  assert.ok(Math.abs(alike) > 0.9998, `${JSON.stringify(actual.rot)} is not ${JSON.stringify(expected.rot)}`);
}

function assertShown({ state, race }, { phase, clock, yours = [], order, unearned = [], others = [] }) {
  assert.equal(state.set.phase, phase);
  assert.deepEqual((state.set.standings ?? []).filter(standing => standing.unearned).map(({ seat }) => seat), unearned);
  if (clock === undefined) return;
  assert.ok(Math.abs(race.now - clock) <= 5, `the clock is ${race.now}, and not ${clock}`);
  assert.deepEqual([...race.cars.keys()].filter(car => race.cars[car].mine), yours);
  assert.deepEqual(race.order, order);
  for (const other of others) {
    assertPose(race.cars[other.car].pose, poseOf(other), 0.3);
    assert.deepEqual(race.cars[other.car].payload, bytesOf((other.payload ?? '').padEnd(64, '0')));
  }
}

function assertSent(actual, expected) {
  if (typeof expected !== 'string') return assert.deepEqual(withoutZeros(actual), withoutZeros(expected));
  const [ours, theirs] = [actual, expected].map(hex => unpack(bytesOf(hex)));
  const withoutPoses = poses => ({ ...poses, entries: poses.entries.map(entry => ({ ...entry, pose: null })) });
  assert.deepEqual(withoutPoses(ours), withoutPoses(theirs));
  ours.entries.forEach(({ pose }, i) => assertPose(pose, theirs.entries[i].pose, 15));
}

/** Checks that two lists are as long as each other, and then each pair. */
function assertEach(actual, expected = [], check) {
  assert.equal(actual.length, expected.length, `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`);
  actual.forEach((item, i) => check(item, expected[i]));
}

it('plays the recorded exchange', async t => {
  const network = fakeNetwork(t), events = [];
  const onNotice = ({ event }) => ['violation', 'missed gate', 'pushed'].includes(event?.kind) && events.push(event);
  const client = connect({ url: 'ws://host/play', player: 'secret', onNotice });
  t.after(() => client.close());

  async function play(step) {
    await network.runTo(step.at);
    if (step.open) await network.open();
    await network.receive(...step.receive ?? []);
    const view = client.view();
    if (step.show) assertShown(view, step.show);
    assertEach(client.placements(), step.place, ({ car, pose }, expected) => {
      assert.equal(car, expected.car);
      assertPose(pose, poseOf(expected), 0.001);
    });
    assertEach(events.splice(0), step.events, ({ car, kind, data, serious }, expected) => {
      assert.deepEqual([car, kind, serious], [expected.car, expected.kind, expected.serious ?? false]);
      if (kind === 'violation') assert.equal(data, expected.offence);
    });
    assertEach(client.pushes(), step.events?.filter(event => event.push), ({ car, vel }, expected) => {
      assert.equal(car, expected.car);
      assertNear(vel, vector(expected.push), 0.001);
    });
    if (step.join) void client.join(step.join);
    if (step.command) client.command(step.command);
    step.respawn?.forEach(car => client.respawn(car));
    if (step.drop) network.socket.close();
    if (step.report) client.report(step.report.map(report => ({ car: report.car, pose: poseOf(report), payload: bytesOf(report.payload) })));
    await settle();
    assertEach(network.sent(), step.send, assertSent);
  }

  for (const step of steps) await play(step).catch(cause => assert.fail(`at ${step.at} ms: ${cause.stack}`));
  assert.equal(client.view().state.phase, 'finished');
});
