// The page: keys in, and a picture and a few words out.
import { connect } from 'racekit/thin';
import { Vector3 } from 'three';
import { Heat, lookOf } from './heat.js';
import { Scene } from './scene.js';

/** @import { Notice, Race, View } from 'racekit/thin' */

const element = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const scene = new Scene(/** @type {HTMLCanvasElement} */ (element('canvas')));

/** @type {Set<string>} */
const keys = new Set();
let news = { text: '', until: 0 };
/** @type {Heat | undefined} */
let heat;
let drawn = 0;

sessionStorage.player ??= crypto.randomUUID();
const client = connect({ url: '/play', player: sessionStorage.player, onNotice: hear, onChange: keepToken });

function keepToken() {
  const { token } = client.view();
  if (token) sessionStorage.token = token;
}

/** After a reload, the token gets the same seat back. */
async function join() {
  if (sessionStorage.token) await client.join({ way: 'token', token: sessionStorage.token }).catch(() => delete sessionStorage.token);
  if (!sessionStorage.token) await client.join({ way: 'quick', mode: 'stunts' });
}

/** @param {string} text */
function tell(text) { news = { text, until: performance.now() + 2500 }; }

/** @param {Notice} notice */
function hear({ event, error }) {
  if (error) tell(error.text);
  if (!event || event.car !== client.view().car) return; // it may be about one of this page's bots
  if (event.kind === 'lap') tell(`Lap: ${seconds(event.time)}`);
  if (event.kind === 'missed gate') tell('You missed a gate. Go back, or press R.');
  if (event.kind === 'violation') tell(`Violation: ${event.data}`);
}

/** @param {number} now */
function picture(now) {
  requestAnimationFrame(picture);
  const view = client.view(), { race } = view;
  element('#news').textContent = headline(view);
  element('#board').textContent = race ? board(view, race) : '';
  if (!race?.route) return;

  if (heat?.route !== race.route) {
    heat?.free();
    heat = new Heat(client, race.route, race.cars.length);
    scene.build(heat.ground, race.route);
  }
  heat.update(race, new Map(race.cars[view.car]?.finished ? [] : [[view.car, controls()]]));

  const { cars, time } = heat;
  const looks = race.cars.map(({ mine, pose, payload, ghost }, car) => {
    if (!mine) return { pose, ghost, ...lookOf(payload) };
    const { pose: own, steering, braking } = cars[car]; // which is up to a step old
    return { pose: { ...own, pos: new Vector3().copy(own.vel).multiplyScalar((race.now - time) / 1000).add(own.pos) }, ghost, steering, braking };
  });
  scene.draw(looks, Math.max(view.car, 0), (now - drawn) / 1000);
  drawn = now;
}

function controls() {
  const held = (/** @type {string[]} */ ...codes) => Number(codes.some(code => keys.has(code)));
  return { steer: held('ArrowLeft', 'KeyA') - held('ArrowRight', 'KeyD'), throttle: held('ArrowUp', 'KeyW') - held('ArrowDown', 'KeyS') };
}

/** @param {number} ms */
const seconds = ms => `${(ms / 1000).toFixed(2)} s`;

/** @param {View} view */
function headline({ link, error, state, stateAge, race }) {
  if (link === 'closed') return error?.text ?? '';
  if (link === 'connecting') return 'Connecting…';
  if (performance.now() < news.until) return news.text;
  if (!state || state.phase === 'finished') return 'Press Enter to race';
  if (state.held) return 'Waiting for the others to come back…';
  if (state.phase === 'waiting') return `The race starts in ${Math.max(Math.ceil((state.starts_in - stateAge) / 1000), 0)} s`;
  return race?.countdown ? String(Math.ceil(race.countdown / 1000)) : '';
}

/**
 * @param {View} view
 * @param {Race} race
 */
function board({ state, seat }, race) {
  const name = (/** @type {number} */ other) => other === seat ? 'You' : state?.seats[other].name;
  const rows = state?.phase === 'finished'
    ? (state.set?.standings ?? []).map(standing => `${name(standing.seat)}, ${seconds(standing.time)}`)
    : race.order.map(car => name(race.cars[car].seat));
  return rows.map((row, place) => `${place + 1}. ${row}`).join('\n');
}

function pressEnter() {
  const { link, state } = client.view();
  if (link === 'connecting' || link === 'closed') return;
  if (!state) join().catch(error => tell(error.message));
  else if (state.phase !== 'playing') client.command({ kind: state.phase === 'waiting' ? 'start' : 'again' });
}

addEventListener('keydown', ({ code, repeat }) => {
  keys.add(code);
  if (code === 'KeyR' && !repeat) client.respawn();
  if (code === 'Enter' && !repeat) pressEnter();
});
addEventListener('keyup', ({ code }) => keys.delete(code));
addEventListener('blur', () => keys.clear());
requestAnimationFrame(picture);
join().catch(error => tell(error.message));
