// A short race weekend, to drive in or to watch, with its timing tower. See docs/weekend.md.
import { h } from '../dom.js';
import { listing, onwards } from '../screens/room.js';
import { button, clock, count, driver, faint, panel, primary, row, table, tool } from '../widgets.js';
import { racing } from './racing.js';

/** @import { Game, Room } from '../game.js' */
/** @import { Mode } from './index.js' */

/**
 * @typedef {{
 *   name: string, car: number, seat: number, grid: number, status?: string, why?: string, laps?: number, time?: number, best?: number,
 *   gap?: number, laps_down?: number, in_pit?: boolean, penalty?: number, owed?: number,
 * }} Line
 * @typedef {{
 *   phase: 'waiting' | 'on track' | 'stopped' | 'break' | 'over', number: number, sessions: number, wait?: number, flag?: string,
 *   kind: 'practice' | 'qualifying' | 'race', laps?: number, duration?: number, lines?: Line[],
 *   rulings?: { car?: string, kind: string, what: string }[],
 * }} Tower
 */

const titles = { practice: 'Practice', qualifying: 'Qualifying', race: 'Race' };

/** The name of the car that a spectator has picked. Without one, the camera follows the leader. */
let picked = '';

/** @param {Room} room */
const towerOf = room => /** @type {Tower | undefined} */ (room.custom());

/** @param {Room} room */
function follow(room) {
  const lines = towerOf(room)?.lines ?? [];
  return (lines.find(line => line.name === picked) ?? lines[0])?.car ?? 0;
}

/**
 * Returns what a car's place is decided by.
 * @param {Tower} tower
 * @param {Line} line
 * @param {number} index
 */
function figure({ kind }, line, index) {
  if (line.status === 'disqualified') return 'DSQ';
  if (kind !== 'race') return line.best ? clock(line.best) : '–';
  if (line.status === 'stopped') return line.why === 'did not start' ? 'DNS' : line.why === 'not classified' ? 'NC' : 'DNF';
  if (index === 0) return line.time ? clock(line.time) : 'Leader';
  return line.laps_down ? `+${count(line.laps_down, 'lap')}` : line.gap ? `+${(line.gap / 1000).toFixed(3)}` : '–';
}

/** @param {Line} line */
const remarks = line => [line.in_pit && 'pit', line.owed && 'drive-through', line.penalty && `+${line.penalty / 1000} s`].map(text => text && faint(text));

/** @param {NonNullable<Tower['rulings']>[number]} ruling */
const ruled = ({ car, kind, what }) => [car, kind, what].filter(Boolean).join(' · ');

const race = racing({
  boostLabel: 'Drift',
  boost: { handbrake: 127 },
  follow,

  status(_, room, { clock: now }) {
    const tower = towerOf(room), watching = room.view.car < 0;
    if (!tower) return null;
    const lines = tower.lines ?? [], followed = watching ? follow(room) : room.view.car, left = (tower.duration ?? 0) - now;
    const lap = Math.min((lines.find(line => line.car === followed)?.laps ?? 0) + 1, tower.laps ?? 0);
    return h('div', { className: 'status' },
      h('div', { id: 'session' }, h('strong', {}, titles[tower.kind]), ' · ', tower.laps ? `Lap ${lap}/${tower.laps}` : left > 0 ? clock(left, 1) : 'Last lap'),
      tower.flag === 'yellow' && h('div', { className: 'item' }, 'Yellow flag'),
      h('table', { id: 'tower', className: watching ? 'watching' : '' }, lines.map((line, i) => h('tr', {
        id: `tower-${line.car}`, className: line.car === followed ? 'own' : '', onclick: () => picked = line.name,
      }, h('td', {}, i + 1), h('td', {}, driver(room.state.seats[line.seat])), h('td', {}, remarks(line), ' ', figure(tower, line, i))))),
      watching && faint('Pick a car to follow it.'));
  },
});

/**
 * @param {Game} game
 * @param {Room} room
 */
function classification(game, room) {
  const tower = towerOf(room);
  if (!tower || tower.phase === 'on track' || tower.phase === 'waiting') return null;
  const over = tower.phase === 'over', raced = tower.kind === 'race', seconds = (tower.wait ?? 0) / 1000;
  const lines = (tower.lines ?? []).map((line, i) => ({
    own: line.seat === room.seat,
    cells: [i + 1, [driver(room.state.seats[line.seat]), remarks(line)], raced ? line.grid : line.laps ?? 0, figure(tower, line, i)],
  }));
  const stopped = tower.phase === 'stopped', last = tower.number === tower.sessions;
  const due = stopped ? 'Red flag. The race restarts' : last ? 'The result is final' : 'The next session is';
  const note = over ? 'The weekend is over.' : `${due} in ${seconds} s.`;
  const goOn = () => game.command(`${stopped ? 'restart' : 'confirm'} ${tower.number}`);
  return panel(over ? 'final' : 'classification', `${titles[tower.kind]} results`, note,
    table(['', 'Driver', raced ? 'Grid' : 'Laps', raced ? 'Time' : 'Best lap'], lines),
    tower.rulings?.map(ruling => row(faint(ruled(ruling)))),
    over ? onwards(game, room) : room.hosting && h('div', { className: 'row actions' }, button('go-on', last && !stopped ? 'Confirm it now' : 'Start it now', goOn, primary)));
}

/** @type {Mode} */
export const weekend = {
  ...race,
  name: 'weekend',
  title: 'Race weekend',
  watchable: true,
  offer: () => ({ id: 'weekend', title: 'Host a weekend', note: 'Practice, qualifying and a race', way: 'host' }),
  controls: {
    keys: '↑ gas · ← → steer · ↓ brake (or WASD) · Space handbrake · R back on the road',
    touch: 'Hold Gas to drive, and steer with ◀ ▶. Brake before the bends.',
  },
  choices: (game, room) => row(listing(game, room), faint('The code also lets people watch.')),
  screen: classification,

  tools(game, room) {
    const tower = towerOf(room);
    return room.hosting && tower?.phase === 'on track' && tower.kind !== 'race' && tool('next', `End ${tower.kind}`, () => game.command(`end ${tower.number}`));
  },

  news(event, room) {
    const { kind, seat, data } = event;
    if (seat === room.seat && kind === 'rule warned') return `Warning: ${data}`;
    if (seat === room.seat && kind === 'rule penalized') return `Penalty: ${data}`;
    return kind !== 'cut' && race.news(event, room); // the stewards announce a cut
  },
};
