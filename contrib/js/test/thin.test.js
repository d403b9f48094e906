import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, it } from 'node:test';
import { connect } from 'racekit/thin';
import { pack, unpack } from '../src/thin/packed.js';
import { inPackage, startHost } from './support/host.js';
import { fakeNetwork, roundTrip, settle } from './support/network.js';
import { until } from './support/play.js';

const welcome = { welcome: { version: 2 } }, seated = { seated: { seat: 0, token: 'T' } }, playing = { state: { phase: 'playing' } };
const refusal = (code, more) => ({ error: { code, text: code, ...more } });
const quick = { way: 'quick', mode: 'stunts' }, byToken = { way: 'token', token: 'T' };

const zero = { x: 0, y: 0, z: 0 }, level = { ...zero, w: 1 }, resting = { pos: zero, rot: level, vel: zero };
const hex = bytes => Buffer.from(bytes).toString('hex');
const read = message => unpack(Buffer.from(message, 'hex'));

const course = { id: 0x10001, green: 60, interval: 30, engine: true, cars: [{ seat: 0 }, { seat: 1 }], space: { unit: 1_000_000, origin: zero } };
const record = (car, more) => ({ car, handover: 1, flags: 0, pose: resting, payload: new Uint8Array(), ...more });
const poses = (tick, own, other) => hex(pack(1, tick, [record(0, own), record(1, other)]));

/** Returns a client whose connection has opened. */
async function open(t, options) {
  const network = fakeNetwork(t), notices = [];
  const client = connect({ url: 'ws://a/play', player: 'Ann', onNotice: notice => notices.push(notice), ...options });
  t.after(() => client.close());
  await network.open();
  await network.receive(welcome);
  return { network, client, notices };
}

async function seat(t, join = quick, options = {}) {
  const { network, client, notices } = await open(t, options), joined = client.join(join);
  await network.receive(seated, playing);
  await joined;
  network.sent();
  return { network, client, notices };
}

/** Waits for the next connection, opens it, and returns the join that is made on it. */
async function reopen(network) {
  const old = network.socket;
  for (let waited = 0; network.socket === old && waited < 10_000; waited += 50) await network.run(50);
  assert.notEqual(network.socket, old);
  await network.open();
  return network.sent()[1]?.join;
}

describe('the thin client\'s seat', () => {
  it('follows a move to a room on another host', async t => {
    const { network } = await seat(t);
    await network.receive({ seated: { seat: 2, token: 'moved' } }, refusal('unavailable', { fatal: true }));
    assert.deepEqual(await reopen(network), { way: 'token', token: 'moved' });
  });

  it('is asked for once there is a connection', async t => {
    const network = fakeNetwork(t), client = connect({ url: 'https://a/play', player: async () => 'login' });
    t.after(() => client.close());
    const joined = client.join(byToken);
    assert.throws(() => client.command({ kind: 'start' }), { code: 'offline' });
    await network.open();
    assert.deepEqual([network.socket.url, ...network.sent()], ['wss://a/play', { hello: { version: 2, player: 'login', poses: true } }, { join: byToken }]);
    await network.receive(welcome, seated);
    await joined;
    assert.deepEqual([client.view().link, client.view().token], ['good', 'T']);
    await assert.rejects(client.join(quick), { code: 'phase' });
  });

  it('may be refused, and asked for again', async t => {
    const { network, client, notices } = await open(t);
    const refused = assert.rejects(client.join({ way: 'code', code: 'NOPE' }), { name: 'RacekitError', code: 'code' });
    await network.receive(refusal('code', { request: 'join' }));
    await refused;
    const joined = client.join(quick);
    await network.receive(seated);
    await joined;
    assert.deepEqual(notices, []);
  });

  it('follows a redirect', async t => {
    const { network, client } = await open(t), joined = client.join(quick);
    await network.receive(refusal('redirect', { request: 'join', url: 'ws://b/play' }));
    assert.deepEqual(await reopen(network), { ...quick, redirected: true });
    assert.equal(network.socket.url, 'ws://b/play');
    await network.receive(welcome, seated);
    await joined;
  });

  it('is not taken after its join is given up', async t => {
    const { network, client } = await open(t), asking = new AbortController(), joined = client.join(quick, asking);
    asking.abort();
    await assert.rejects(joined, { name: 'AbortError' });
    assert.equal(await reopen(network), undefined);
  });

  for (const [cause, drop] of Object.entries({
    'a closed connection': network => network.socket.close(),
    'silence': network => { network.silent = true; },
    'a broken limit': network => network.receive(refusal('flood', { fatal: true })),
    'poses that are cut short': network => network.receive('c11b0100580200000000020203'),
  })) {
    it(`is got back after ${cause}`, async t => {
      const { network } = await seat(t);
      await drop(network);
      assert.deepEqual(await reopen(network), byToken);
    });
  }

  it('is asked for until a restarted host is ready, and of each host in turn', async t => {
    const { network, client, notices } = await seat(t, quick, { url: ['ws://a/play', 'ws://b/play'] });
    network.socket.close();
    await reopen(network);
    await network.receive(welcome, refusal('unavailable', { request: 'join' }));
    assert.deepEqual([client.view().link, client.view().error.text], ['connecting', 'unavailable']);
    assert.deepEqual(await reopen(network), byToken);
    await network.receive(welcome, seated);
    assert.deepEqual(network.sockets.map(({ url }) => url), ['ws://a/play', 'ws://a/play', 'ws://b/play']);
    assert.deepEqual([client.view().link, client.view().error, notices], ['good', null, []]);
  });

  it('is watched again after a drop', async t => {
    const watch = { way: 'watch', code: 'ABCD' }, { network } = await seat(t, watch);
    network.socket.close();
    assert.deepEqual(await reopen(network), watch);
  });

  it('is forgotten when it is lost', async t => {
    const { network, client, notices } = await seat(t);
    await network.receive(refusal('seat_lost'));
    const { seat: number, token, state } = client.view();
    assert.deepEqual([number, token, state, notices[0].error.code], [-1, '', null, 'seat_lost']);
  });

  it('is left to another connection that takes it, unless that was its own', async t => {
    const { network, client } = await seat(t);
    network.socket.close();
    await reopen(network);
    network.socket.close(); // with its join unanswered
    await reopen(network);
    await network.receive(welcome, seated, refusal('replaced', { fatal: true }));
    await reopen(network);
    await network.receive(welcome, seated, refusal('replaced', { fatal: true }));
    await network.run(3000);
    assert.deepEqual([client.view().link, client.view().error.code, network.sockets.length], ['closed', 'replaced', 4]);
    await assert.rejects(client.join(quick), { code: 'closed' });
  });

  it('is kept alive during play', async t => {
    const { network } = await seat(t), { pings } = network.socket;
    await network.run(1000);
    assert.equal(network.socket.pings - pings, 10);
  });
});

describe('the thin client\'s race', () => {
  async function start(t) {
    const { network, client } = await seat(t);
    await network.run(roundTrip);
    await network.receive({ course }, { yours: { course: course.id, cars: [0] } }, poses(0));
    const report = () => {
      client.view();
      client.report([0, 1].map(car => ({ car, pose: resting })));
      return network.sent().map(read);
    };
    return { network, client, report };
  }

  it('reports only its own cars, once they are placed, and holds each until its start', async t => {
    const { network, client, report } = await start(t);
    assert.deepEqual(report(), []);
    assert.deepEqual(client.placements(), [{ car: 0, pose: resting }]);
    assert.deepEqual(report()[0].entries.map(({ car }) => car), [0]);
    assert.deepEqual([report(), client.placements()], [[], []]);
    assert.deepEqual(client.view().race.cars.map(car => car.still), [true, true]);
    await network.run(1000);
    assert.deepEqual(client.view().race.cars.map(car => car.still), [false, true]);
  });

  it('reports nothing while the server is quiet, behind or holding the room, or the car is parked', async t => {
    const { network, client, report } = await start(t);
    client.placements();
    await network.run(500);
    assert.deepEqual(report(), []);
    await network.receive(poses(5)); // the server has stalled
    await network.run(50);
    assert.deepEqual(report(), []);
    await network.receive(poses(120, { flags: 32 }));
    assert.deepEqual(report(), []);
    await network.receive(poses(125), { state: { phase: 'playing', held: true } });
    await network.run(100);
    assert.deepEqual([report(), Math.round(client.view().race.now), client.view().race.cars[0].still], [[], 2083, true]);
    await network.receive(playing, poses(130));
    assert.equal(report().length, 1);
  });

  it('holds its car while the clock waits for a server that has stalled', async t => {
    const { network, client } = await start(t), still = () => client.view().race.cars[0].still;
    await network.receive(poses(120));
    await network.run(500);
    assert.equal(still(), false);
    await network.receive(poses(123));
    await network.run(50);
    assert.equal(still(), true);
    await network.receive(poses(160));
    assert.equal(still(), false);
  });

  it('draws another car along its path, at any frame rate', async t => {
    const { network, client } = await start(t), radius = 2000, rate = 1; // in cm and rad/s
    const circling = tick => {
      const sin = Math.sin(rate * tick / 60), cos = Math.cos(rate * tick / 60);
      return { pose: { pos: { x: radius * cos, y: radius * sin, z: 0 }, rot: level, vel: { x: -radius * rate * sin, y: radius * rate * cos, z: 0 } }, handover: 2 };
    };
    let last;
    for (let ms = 7, tick = 5; ms < 3000; ms += 7) {
      await network.run(7);
      if (ms >= tick * 1000 / 60) {
        await network.receive(poses(tick, {}, circling(tick)));
        tick += 5;
      }
      const { pos } = client.view().race.cars[1].pose;
      if (ms < 500) continue;
      assert.ok(Math.abs(Math.hypot(pos.x, pos.y) - 20) < 0.01, `at ${ms} ms it is off its circle`);
      if (last) assert.ok(Math.abs(Math.hypot(pos.x - last.x, pos.y - last.y) / 0.14 - 1) < 0.1, `at ${ms} ms it jerks`);
      last = pos;
    }
  });

  it('says what is wrong with a report or an option', async t => {
    const { client } = await start(t), refused = (call, message) => assert.throws(call, { code: 'invalid', message });
    refused(() => client.report({ car: 0, pose: resting }), /takes a list/);
    refused(() => client.report([{ pose: resting }]), /car is undefined/);
    refused(() => client.report([{ car: 0, pose: { ...resting, pos: { ...zero, y: NaN } } }]), /car 0's pos is \(0, NaN, 0\)/);
    refused(() => client.report([{ car: 0, pose: { ...resting, rot: zero } }]), /rot is \(0, 0, 0, undefined\)/);
    refused(() => client.report([{ car: 0, pose: resting, payload: new Uint8Array(33) }]), /at most 32 bytes/);
    refused(() => connect({ url: 'ws://a', wasm: '' }), /no option "wasm"/);
    refused(() => connect({ url: 'ws://a', delay: 1000 }), /delay is 1000/);
  });
});

it('races as the manual shows', async t => {
  const example = inPackage('test/support/thin-picture.js'), network = fakeNetwork(t);
  assert.ok((await readFile(inPackage('../../docs/javascript-thin.md'), 'utf8')).includes(await readFile(example, 'utf8')));
  globalThis.location = new URL('http://a/');
  t.after(() => delete globalThis.location);
  const loaded = import('./support/thin-picture.js');
  while (!network.socket) await settle();
  await network.open();
  await network.receive(welcome, seated, playing, { course }, { yours: { course: course.id, cars: [0] } }, poses(60));
  await network.receive({ event: { kind: 'pushed', seat: 0, push: { x: 800 } } });
  network.sent();

  const calls = [], note = name => (...args) => calls.push([name, args[0]]);
  (await loaded).update({ place: note('place'), addVelocity: note('push'), show: note('show'), simulate: note('simulate'), poseOf: () => resting });
  assert.deepEqual(calls, [['place', 0], ['push', 0], ['show', 1], ['simulate', [0]]]);
  assert.deepEqual(network.sent(), [hex(pack(1, 60, [record(0)]))]);
});

describe('the packed form', () => {
  it('is as the protocol\'s page shows it', async () => {
    const page = await readFile(inPackage('../../docs/protocol.md'), 'utf8'), shown = /^c1 1b .*$/m.exec(page)[0].replaceAll(' ', '');
    const pose = { pos: { x: 100, y: -200, z: 50 }, rot: level, vel: { ...zero, x: 3000 } };
    assert.equal(hex(pack(1, 600, [{ car: 2, handover: 3, flags: 0, pose, payload: Uint8Array.of(0xab, 0xcd) }])), shown);
    assert.deepEqual(read(shown).entries[0].pose, pose);
  });

  it('keeps any orientation to a quarter of a degree, and holds other numbers to their range', () => {
    for (let i = 0; i < 2000; i++) {
      const [x, y, z, w] = [1, 2.3, 3.7, 5.1].map(rate => Math.cos(rate * i)), far = { x: 1e9, y: -1e9, z: 0 };
      const sent = { car: 0, handover: 0, flags: 0, pose: { pos: far, rot: { x, y, z, w }, vel: far }, payload: new Uint8Array() };
      const { pos, rot, vel } = unpack(pack(0, 0, [sent])).entries[0].pose;
      assert.ok(Math.abs(rot.x * x + rot.y * y + rot.z * z + rot.w * w) / Math.hypot(x, y, z, w) > Math.cos(0.25 * Math.PI / 360));
      assert.deepEqual([pos.x, pos.y, vel.x, vel.y], [8_388_607, -8_388_607, 32_767, -32_767]);
    }
  });
});

describe('the thin client, against a host that simulates the cars', { concurrency: true }, () => {
  for (const gauges of [false, true]) {
    it(`drives, and is watched by its room's code, ${gauges ? 'with' : 'without'} gauges`, async t => {
      const host = await startHost(), [driver, watcher] = [0, 1].map(() => connect({ url: `${host.url}/plain`, player: crypto.randomUUID(), gauges, timeout: 30_000 }));
      t.after(() => {
        driver.close();
        watcher.close();
        return host.stop();
      });
      await driver.join({ way: 'host', mode: 'rally' });
      await watcher.join({ way: 'watch', code: (await until(driver, view => view.state)).state.code });
      driver.command({ kind: 'start' });
      const { car } = await until(driver, view => view.race);
      driver.drive({ throttle: 127 });
      const view = await until(watcher, ({ race }) => race && Math.hypot(race.cars[car].pose.vel.x, race.cars[car].pose.vel.y) > 5);
      const { pose: { rot, vel }, gauges: shown, mine } = view.race.cars[car];
      const nose = { x: 1 - 2 * (rot.y ** 2 + rot.z ** 2), y: 2 * (rot.x * rot.y + rot.z * rot.w) };
      assert.ok(nose.x * vel.x + nose.y * vel.y > 4.5, 'it faces the way that it moves');
      assert.deepEqual([view.seat, view.car, mine, Boolean(shown), Boolean(view.race.route)], [-1, -1, false, gauges, !gauges]);
    });
  }
});
