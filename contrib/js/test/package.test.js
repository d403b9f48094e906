import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFile, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { inPackage, startHost } from './support/host.js';

const firstRace = inPackage('test/support/first-race.js');

/** Each expected error fails the check if the types are missing or loose. */
const typedGame = `
import { connect, type Car, type View } from 'racekit';
import * as thin from 'racekit/thin';

const client = await connect({ url: '/play', onNotice: notice => notice.error?.code.length });
const view: View = client.view();
const car: Car | undefined = view.race?.cars[view.car];
client.drive({ steer: car?.gauges.speed });
// @ts-expect-error
client.drive({ steer: 'left' });
// @ts-expect-error
await client.join({ way: 'code' });
// @ts-expect-error
view.race.tick;

const thinClient = thin.connect({ url: '/play', onNotice: ({ event }) => event?.car.toFixed() });
const pose: thin.Pose | undefined = thinClient.view().race?.cars[0].pose;
if (pose) thinClient.report([{ car: 0, pose }]);
// @ts-expect-error
thinClient.report([{ car: 0 }]);
`;

describe('the packed package, installed outside the checkout', () => {
  let folder;
  const run = (program, args, cwd = folder) => promisify(execFile)(program, args, { cwd, timeout: 120_000 });

  before(async () => {
    folder = await mkdtemp(join(tmpdir(), 'racekit-'));
    await writeFile(join(folder, 'package.json'), '{"type": "module"}');
    // Its dependency is packed too, so that this needs no network.
    await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder, '.'], inPackage('.'));
    await run('npm', ['pack', '--ignore-scripts', inPackage('node_modules/ws')]);
    await run('npm', ['install', '--offline', '--no-audit', ...(await readdir(folder)).filter(name => name.endsWith('.tgz')).map(name => `./${name}`)]);
  });
  after(() => rm(folder, { recursive: true }));

  it('races, and lets the process end', async t => {
    const host = await startHost();
    t.after(() => host.stop());
    await copyFile(firstRace, join(folder, 'game.js'));
    assert.equal((await run(process.execPath, ['game.js', `${host.url}/play`])).stdout, 'Ann is away, in a field of 8\n');
  });

  it('gives TypeScript its types', async () => {
    await writeFile(join(folder, 'typed.ts'), typedGame);
    await run(inPackage('node_modules/.bin/tsc'), ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', 'typed.ts']).catch(failure => assert.fail(failure.stdout));
  });

  it('has WebAssembly of at most 1.65 MB gzipped', async t => {
    const { length } = gzipSync(await readFile(join(folder, 'node_modules/racekit/racekit.wasm')), { level: 9 });
    t.diagnostic(`${length} bytes`);
    assert.ok(length <= 1_650_000, `it is ${length} bytes`);
  });

  it('has a thin client of at most 25 KB gzipped, with no WebAssembly', async t => {
    const modules = new Set([join(folder, 'node_modules/racekit/src/thin/index.js')]);
    let text = '';
    for (const module of modules) {
      const source = await readFile(module, 'utf8');
      for (const [, path] of source.matchAll(/^(?:import|export) .* from '(.*)';$/gm)) modules.add(join(module, '..', path));
      text += source;
    }
    const { length } = gzipSync(text, { level: 9 });
    t.diagnostic(`${length} bytes`);
    assert.ok(length <= 25_000, `it is ${length} bytes`);
    assert.doesNotMatch(text, /WebAssembly\.(compile|instantiate)/);
  });
});

it('has no address of a package in a lock file', async () => {
  for (const folder of ['.', '../../examples/guides/rapier']) {
    const { packages } = JSON.parse(await readFile(inPackage(`${folder}/package-lock.json`), 'utf8'));
    assert.deepEqual(Object.keys(packages).filter(name => packages[name].resolved && !packages[name].link), []);
  }
});

it('is shown in the manual by the programs that are tested', async () => {
  const manual = await readFile(inPackage('../../docs/javascript.md'), 'utf8');
  assert.ok(manual.includes(await readFile(firstRace, 'utf8')));
  const main = await readFile(inPackage('internal/studio/wasm/main.go'), 'utf8');
  assert.ok(manual.includes(main.slice(main.indexOf('package main'))));
});
