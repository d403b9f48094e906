import assert from 'node:assert/strict';
import { it } from 'node:test';
import { connect } from 'racekit/thin';
import { startChromium } from '../../../../contrib/js/test/support/chromium.js';
import { startServer, timeLimit, until } from './support.js';

it('is driven by keys in Chromium, as another player sees', { timeout: timeLimit }, async t => {
  const server = await startServer(t), browser = await startChromium(), errors = [];
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 320, height: 200 } }); // which is drawn without a GPU
  page.setDefaultTimeout(timeLimit);
  page.on('pageerror', error => errors.push(error));
  await page.goto(`http://127.0.0.1:${server.port}`);
  await page.getByText('The race starts').waitFor();

  const rival = connect({ url: `ws://127.0.0.1:${server.port}/play`, player: crypto.randomUUID() });
  t.after(() => rival.close());
  await rival.join({ way: 'quick', mode: 'stunts' }, { signal: t.signal });
  await page.keyboard.press('Enter');
  await page.keyboard.down('ArrowUp');
  const driven = ({ race }) => race?.cars.find(car => car.seat === 0);
  await until(t, rival, view => driven(view)?.distance > 10);
  await page.keyboard.down('ArrowLeft');
  await until(t, rival, view => new Int8Array(driven(view)?.payload)[0] > 0);
  assert.match(await page.locator('#board').innerText(), /You/);
  assert.deepEqual(errors, []);
});
