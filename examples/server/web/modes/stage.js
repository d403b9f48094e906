// The stage of the day: one car against the clock, with splits, a ghost and the day's board.
import { h } from '../dom.js';
import { drawVehicle } from '../draw/vehicle.js';
import { player } from '../player.js';
import { onwards } from '../screens/room.js';
import { button, clock, count, faint, notice, panel, table, tool } from '../widgets.js';
import { racing } from './racing.js';
import { Records } from './records.js';

/** @import { Game, Room } from '../game.js' */
/** @import { Race } from '../types.js' */
/** @import { Mode } from './index.js' */

const records = new Records();

/** @param {Game} game */
const restart = game => game.command('restart');

/** @param {Room} room */
const progress = room => /** @type {{ run: number, splits: number[] } | undefined} */ (room.custom()) ?? { run: 1, splits: [] };

/** @param {number | undefined} ms behind the ghost */
const gap = (ms, digits = 2) => ms !== undefined && h('span', { className: ms > 0 ? 'behind' : 'ahead' }, ` ${ms > 0 ? '+' : '−'}${Math.abs(ms / 1000).toFixed(digits)}`);

/** @type {(time: number, ghosts: number | undefined) => import('../dom.js').Content} */
const versus = (time, ghosts) => [clock(time, 2), ghosts !== undefined && gap(time - ghosts)];

/** @param {Room} room */
const splits = room => progress(room).splits.map((time, i) => h('div', { className: 'split' }, `Split ${i + 1} `, versus(time, records.ghost?.splits[i])));

function ghostName() {
  const { rival, ghost } = records;
  if (!rival) return 'off';
  return `${rival === 'own' ? 'your best' : rival === 1 ? 'the record' : `number ${rival}`}${ghost ? '' : ' (none yet)'}`;
}

/**
 * @param {Game} game
 * @param {Room} room
 * @param {Race} race
 */
function status(game, room, race) {
  const { distance } = race.cars[room.view.car], { ghost } = records, length = (room.view.course?.length ?? 0) / 100;
  return [
    h('div', { className: 'status' },
      h('b', { id: 'time' }, clock(race.clock, 1)), h('div', { id: 'gap' }, gap(ghost?.gap(distance, race.clock), 1)),
      h('div', { id: 'attempt', className: 'split' }, `Run ${progress(room).run} · ${(Math.max(length - distance, 0) / 1000).toFixed(1)} km left`),
      ghost && h('div', { id: 'target' }, faint(`${ghost.name || 'Ghost'} ${clock(ghost.time, 2)}`)), splits(room)),
    h('div', { className: 'buttons' }, tool('restart', 'Restart', () => restart(game)), tool('ghost', `Ghost: ${ghostName()}`, () => records.nextRival())),
  ];
}

const race = racing({
  boostLabel: 'Drift',
  boost: { handbrake: 127 },
  status,

  drawGround(_, { view, state }, g) {
    if (!view.race || !view.course) return;
    if (state.phase === 'playing') records.begin(state);
    const pose = records.ghost?.at(view.race.clock + view.ahead), { length, width } = view.course.cars[view.car];
    if (!pose) return;
    g.save();
    g.translate(pose.x, pose.y);
    g.rotate(pose.heading);
    g.globalAlpha = 0.45;
    drawVehicle(g, { length: length / 100, width: width / 100, colour: '#9fe8ff', flame: false });
    g.restore();
  },
});

/** @type {Mode['screen']} */
function finish(game, room) {
  const { state } = room, own = state.set?.standings?.[0];
  if (state.phase !== 'finished' || !own) return null;
  records.refresh(state.day);
  const { board, ghost } = records;
  const unrecorded = board && !own.unearned && !board.lines.some(line => line.own && line.time <= own.time);
  const lines = (board?.lines ?? []).map(line => {
    const rival = line.own ? 'own' : line.rank;
    const pick = button(`ghost-${line.rank}`, 'Ghost', () => records.rival = rival, { ariaPressed: String(records.rival === rival) });
    return { own: line.own, cells: [line.rank, line.name || faint('No name'), clock(line.time), pick] };
  });
  return panel('stage-result', own.unearned ? 'Did not finish' : [clock(own.time), ghost && gap(own.time - ghost.time, 3)],
    `The stage of ${state.day}${board ? `, with ${count(board.count, 'driver')} on its board` : ''}.`,
    splits(room), notice(records.failure), unrecorded && faint('This run is not on the board yet. A copy of another player’s run is left off.'), !player.name && faint('Give a name in the menu to have it on your next best time.'),
    lines.length > 0 && table(['', 'Driver', 'Time', 'Race'], lines),
    onwards(game, room));
}

/** @type {Mode} */
export const stage = {
  ...race,
  name: 'stage',
  title: 'Stage of the day',
  offer: () => ({ id: 'stage', title: 'Stage of the day', note: 'Against the clock and a ghost', way: 'quick' }),
  onLeaving: 'This run will not count.',
  controls: {
    keys: '↑ gas · ← → steer · ↓ brake (or WASD) · Space handbrake · R back on the road · Backspace restarts',
    touch: 'Hold Gas to drive, and steer with ◀ ▶. Dirt and snow have less grip.',
  },
  screen: finish,

  press(game, room, action, down) {
    if (action === 'restart' && down && room.state.phase === 'playing') restart(game);
    race.press(game, room, action, down);
  },

  news(event, room) {
    if (event.kind === 'cut') return race.news(event, room);
    return event.kind === 'reconnected' && 'You are back. The clock ran on while you were away.';
  },
};
