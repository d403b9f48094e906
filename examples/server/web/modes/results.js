// The screens between and after the races of a set, for every mode that plays one.
import { h } from '../dom.js';
import { player } from '../player.js';
import { onwards } from '../screens/room.js';
import { button, clock, driver, faint, form, notice, ordinal, panel, primary, row, table } from '../widgets.js';

/** @import { Game, Room } from '../game.js' */
/** @import { RaceSet, Standing } from '../types.js' */

/**
 * @param {Game} game
 * @param {Room} room
 */
export function results(game, room) {
  const { set } = room.state;
  switch (set?.phase) {
    case 'banner': return banner(room, set);
    case 'break': case 'standings': return standings(game, room, set);
    case 'final': return final(game, room, set);
  }
}

/** @param {Standing} line */
const latest = line => line.races[line.races.length - 1];

/**
 * @param {Room} room
 * @param {RaceSet} set
 */
function banner({ state, seat }, set) {
  const [own] = set.standings.filter(line => line.seat === seat).map(latest);
  const winner = set.standings.find(line => latest(line).place === 1 && !latest(line).estimate);
  return h('section', { id: 'banner', className: 'banner' },
    h('h1', {}, own.estimate ? 'Did not finish' : ordinal(own.place)),
    h('p', {}, winner ? `${state.seats[winner.seat].name} wins.` : 'Nobody finished.', ` You score ${own.points}${own.estimate ? ', by the distance you covered' : ''}.`));
}

/**
 * @param {Game} game
 * @param {Room} room
 * @param {RaceSet} set
 */
function standings(game, { state, seat, secondsLeft }, set) {
  const lines = set.standings.map((line, i) => {
    const { estimate, place, points } = latest(line);
    const name = [driver(state.seats[line.seat]), set.drivers[line.seat].ready && faint('ready')];
    return { own: line.seat === seat, cells: [i + 1, name, `${estimate ? 'DNF' : ordinal(place)}, +${points}`, line.points] };
  });
  const disabled = set.drivers[seat].ready || set.phase === 'break';
  return panel('standings', `After race ${set.number} of ${set.races}`, set.phase === 'break' ? 'Waiting for the others.' : `Next race in ${secondsLeft(set.time_left)} s.`,
    table(['', 'Driver', 'Last race', 'Points'], lines),
    h('div', { className: 'row actions' }, button('ready', 'Ready', () => game.command({ kind: 'ready' }), { ...primary, disabled })));
}

/**
 * @param {Game} game
 * @param {Room} room
 * @param {RaceSet} set
 */
function final(game, room, set) {
  const { state, seat } = room, single = set.races === 1;
  /** @param {Standing} line */
  const unfinished = line => line.races.some(race => race.estimate);
  const races = single ? ['Best lap'] : set.standings[0].races.map((_, n) => `R${n + 1}`);
  const lines = set.standings.map((line, i) => {
    const scores = single ? [line.best_lap ? clock(line.best_lap) : '–'] : line.races.map(race => `${race.points}${race.estimate ? '*' : ''}`);
    return { own: line.seat === seat, cells: [i + 1, driver(state.seats[line.seat]), ...scores, line.points, unfinished(line) ? 'DNF' : clock(line.time)] };
  });
  const ranked = state.ranked && state.mode === game.board.mode;
  const unearned = set.standings.some(line => line.seat === seat && line.unearned);
  const entry = unearned ? notice('This set is not on the leaderboard: you completed no lap, or the AI drove more than half of it for you.')
    : form('entry', { placeholder: 'Your name for the leaderboard', defaultValue: player.name }, 'Save', name => game.board.nameResult(name));
  return panel('final', 'Final standings', state.kind === 'rookie' ? 'That was your rookie set. The next one counts.' : state.day,
    ranked && entry,
    table(['', 'Driver', ...races, 'Points', 'Time'], lines),
    set.standings.some(unfinished) && row(faint(`${single ? 'DNF:' : '* and DNF:'} did not finish, and was placed by distance.`)),
    onwards(game, room, ranked && button('show-board', 'Leaderboard', () => game.board.show(state.day))));
}
