import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { after, before, describe, it } from 'node:test';
import { connect } from 'racekit';
import { inPackage, startHost } from './support/host.js';
import { answerTo, driveOn, driveUntil, startRace, until } from './support/play.js';

describe('in Node, against a host', { concurrency: 3 }, () => {
  let host, wasm;
  before(async () => {
    host = await startHost();
    wasm = await WebAssembly.compile(await readFile(inPackage('racekit.wasm')));
  });
  after(() => host.stop());

  async function open(t, options) {
    const client = await connect({ url: `${host.url}/play`, wasm, player: randomUUID(), timeout: 30_000, ...options });
    t.after(() => client.close());
    return client;
  }

  it('fetches a stunt track, and predicts its rigid cars', async t => {
    const client = await open(t, { lag: { roundTrip: 100 } });
    await startRace(client, { way: 'host', mode: 'stunts' });
    await until(client, view => view.predicted);
    const view = await driveOn(client, 40), car = view.race.cars[view.car], mesh = client.mesh();
    assert.ok(view.predicted && car.solid && view.mismatches === 0);
    assert.match(view.course.mesh, /^[0-9a-f]{64}$/);
    assert.ok(Math.abs(car.pose.pos.z - client.point(car.spot.distance).height) < 2);
    assert.ok(mesh.surfaces.length > 1000 && mesh.positions.length === 9 * mesh.surfaces.length && mesh.resets.includes(1));
  });

  it('drives without a mesh that it cannot fetch, and says why', async t => {
    const client = await open(t, { fetchMesh: () => Promise.reject(new Error('no disc')) });
    await startRace(client, { way: 'host', mode: 'stunts' });
    const view = await driveOn(client, 10);
    assert.ok(!view.predicted && view.race.cars[view.car].solid && client.mesh() === null);
    assert.match(view.predictError.text, /no disc/);
  });

  it('races a field of eight to the standings, with every car predicted', async t => {
    const client = await open(t);
    const start = await startRace(client, { way: 'quick', mode: 'rally' });
    assert.equal(client.transport, 'websocket');
    assert.equal(start.race.cars.length, 8);
    assert.equal(start.race.cars[start.car].name, 'Ann');
    assert.ok((await driveOn(client, 50)).predicted);
    assert.equal(client.view().course, start.course, 'the course is the same object');

    const events = [];
    const end = await driveUntil(client, view => {
      events.push(...client.events());
      return view.state.phase === 'finished';
    });
    const [score] = end.state.set.standings.find(standing => standing.seat === end.seat).races;
    assert.equal(score.estimate, false, 'the car reached the flag');
    assert.ok(events.some(event => event.kind === 'finished' && event.car !== start.car));
    assert.equal(end.mismatches, 0);
  });

  it('plays a drag run', async t => {
    const client = await open(t, { lag: { roundTrip: 150 } });
    await client.join({ way: 'quick', mode: 'drag' });
    client.command({ kind: 'start' });
    await until(client, view => view.dash?.green);
    client.press('throttle down');
    const pressed = client.view().dash.now;
    assert.ok((await until(client, view => view.dash.now > pressed)).dash.throttle, 'the pedal answers in the next picture');
    const end = await until(client, ({ dash, state }) => {
      if (dash?.shiftLight && !dash.shifting && !dash.done) client.press('shift');
      return state.match.phase === 'over';
    });
    const { slip } = end.state.match.lanes.find(lane => lane.seat === end.seat);
    assert.ok(slip.left && slip.et > 10_000 && slip.et < 20_000, JSON.stringify(slip));
  });

  for (const predictAll of [true, false]) {
    it(`answers the throttle in the next tick at 300 ms of lag, with predictAll ${predictAll}`, async t => {
      const client = await open(t, { predictAll, lag: { roundTrip: 300 } });
      await startRace(client, { way: 'host', mode: 'rally' });
      const view = await until(client, view => view.race.clock > 1000);
      assert.equal(view.predicted, predictAll);
      assert.ok(view.roundTrip >= 290, `the round trip is ${view.roundTrip}`);
      assert.equal(view.race.cars[view.car].gauges.speed, 0);
      assert.ok((await answerTo(client, { throttle: 127 })).gauges.speed > 0);
    });
  }

  it('eases the steering of a car with assists', async t => {
    const client = await open(t);
    await startRace(client, { way: 'host', mode: 'circuit' });
    await until(client, view => view.predicted);
    client.assist({ steerRate: 0.1 });
    const { steer } = (await answerTo(client, { steer: 127 })).input;
    assert.ok(steer < 127, `the steering is ${steer}`);
    client.assist(false);
    assert.equal((await answerTo(client, { steer: 127 })).input.steer, 127);
  });

  it('gets its car back after a drop, and asks for the player again', async t => {
    const player = randomUUID(), links = [];
    let asked = 0;
    const client = await open(t, {
      player: async () => {
        asked++;
        return player;
      },
      onChange: () => links.push(client.view().link),
    });
    const { seat } = await startRace(client, { way: 'host', mode: 'rally' });
    links.length = 0;
    await host.drop(player);
    await until(client, view => links.includes('connecting') && view.predicted && view.race.cars[view.car].control === 'manual');
    assert.equal((await driveOn(client, 20)).seat, seat);
    assert.equal(asked, 2);
  });

  it('takes a seat over by its token, as after a reload', async t => {
    const player = randomUUID(), first = await open(t, { player });
    const { token, state } = await startRace(first, { way: 'host', mode: 'rally' });
    const second = await open(t, { player });
    await second.join({ way: 'token', token });
    assert.equal((await until(second, view => view.race)).state.room, state.room);
    assert.equal((await until(first, view => view.link === 'closed')).error.code, 'replaced');
  });

  it('joins a friend by code, and watches', async t => {
    const [ann, bo, cy] = await Promise.all([open(t), open(t), open(t)]);
    await ann.join({ way: 'host', mode: 'rally', name: 'Ann' });
    const { code } = (await until(ann, view => view.state)).state;
    await bo.join({ way: 'code', code, name: 'Bö 🏁' });
    await cy.join({ way: 'watch', code });
    ann.command({ kind: 'start' });
    const view = await until(cy, view => view.race);
    assert.deepEqual(view.race.cars.map(car => car.name), ['Ann', 'Bö 🏁']);
    assert.deepEqual([view.seat, view.car], [-1, -1]);
  });

  it("predicts a studio's vehicle and rule in the studio's own build", async t => {
    const client = await open(t, { wasm: inPackage('build/studio.wasm'), lag: { roundTrip: 150 } });
    const { car } = await startRace(client, { way: 'host', mode: 'cruise' });
    await until(client, view => view.predicted && view.race.cars[car].gauges.speed > 5);
    await answerTo(client, { buttons: 1 });
    assert.deepEqual(client.rules(), { horn: { kind: 'horn', secret: false, settings: { button: 1 }, state: { toots: [1] } } });
    client.rule('horn', 'fanfare');
    const tunes = [];
    const end = await until(client, () => tunes.push(...client.events().filter(event => event.name === 'toot').map(event => event.data)) === 2);
    assert.deepEqual(tunes, ['button', 'fanfare']);
    assert.equal(end.mismatches, 0);
  });

  it("plays that studio's game in the stock build, without predicting it", async t => {
    const client = await open(t);
    await startRace(client, { way: 'host', mode: 'cruise' });
    assert.equal((await driveOn(client, 10)).predicted, false);
    assert.deepEqual(client.rules(), {});
    assert.match(client.view().predictError.text, /give a Garage|has no rule/);
  });

  it('tries the next host when one does not answer', async t => {
    const client = await open(t, { url: [`${host.url}/nowhere`, `${host.url}/plain`] });
    await client.join({ way: 'host', mode: 'rally' });
    assert.equal((await until(client, view => view.state)).state.kind, 'private');
  });

  it('says why it cannot connect, and gives up a join at a signal', async t => {
    const client = await open(t, { url: `${host.url}/nowhere` }), patience = new AbortController();
    const joined = client.join({ way: 'host', mode: 'rally' }, { signal: patience.signal });
    assert.match((await until(client, view => view.error)).error.text, /no WebSocket could be opened to .*nowhere/);
    assert.throws(() => client.command({ kind: 'rooms' }), { code: 'offline' });
    patience.abort();
    await assert.rejects(joined, { name: 'AbortError' });
    const again = client.join({ way: 'host', mode: 'rally' });
    client.close();
    await assert.rejects(again, { code: 'closed' });
  });

  it("passes on the server's refusals, and goes on working", async t => {
    const notices = [], client = await open(t, { onNotice: notice => notices.push(notice) });
    await assert.rejects(client.join({ way: 'code', code: 'ZZZZZZ' }), { name: 'RacekitError', code: 'code' });
    await client.join({ way: 'host', mode: 'rally' });
    client.command({ kind: 'slot', slot: 99, on: true });
    await until(client, () => notices.some(notice => notice.error?.request === 'slot'));
    const banned = await open(t, { player: 'banned' });
    await assert.rejects(banned.join({ way: 'host', mode: 'rally' }), { code: 'denied' });
  });

  it('names what is wrong with an argument', async t => {
    const client = await open(t), loop = {};
    loop.steer = loop;
    for (const [call, message] of [
      [() => client.drive({ steer: 0.5 }), /steer is 0.5/],
      [() => client.drive({ steer: NaN }), /steer is NaN/],
      [() => client.drive({ throttle: 200 }), /throttle is 200/],
      [() => client.drive({ brake: -1 }), /Brake/],
      [() => client.drive({ stear: 1 }), /no "stear", only steer/],
      [() => client.drive({ nitro: 1 }), /nitro must be true or false/],
      [() => client.drive(), /missing/],
      [() => client.drive(loop), /holds itself/],
      [() => client.press('jump'), /"jump"/],
      [() => client.custom('text'), /must be a Uint8Array/],
      [() => client.setLag({ roundTrip: 5000 }), /roundTrip is 5000/],
    ]) assert.throws(call, { name: 'RacekitError', code: 'invalid', message });
    await client.join({ way: 'host', mode: 'rally' });
  });

  it('names what is wrong with an option', async t => {
    for (const [options, message] of [
      [{ url: undefined }, /needs a url/],
      [{ url: 'example/play' }, /must begin with ws/],
      [{ playr: 'a' }, /no option "playr"/],
      [{ delay: 5000 }, /Delay/],
      [{ lag: 150 }, /lag must be an object/],
      [{ wasm: inPackage('missing.wasm') }, /missing.wasm" could not be loaded: ENOENT/],
      [{ wasm: `${host.url}/missing.wasm` }, /missing.wasm" could not be loaded: the status is 404/],
      [{ wasm: host.url }, /could not be loaded: it does not compile/],
      [{ wasm: Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0) }, /not a racekit client/],
    ]) await assert.rejects(open(t, options), { name: 'RacekitError', code: 'invalid', message });
  });
});
