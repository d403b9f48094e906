// The panels: menu, waiting room, banner, standings, time slip and leaderboard.
import { button, clock, driver, faint, form, h, ordinal, panel, row, table } from './dom.js';

const primary = { className: 'primary' };
const titles = { rally: 'Rally', circuit: 'Circuit race', drag: 'Drag race' };
const keys = { drag: '↑ throttle · → shift up · space nitrous', rally: 'Arrows or WASD drive · space nitro · shift handbrake · R back on the road' };
keys.circuit = 'Arrows or WASD drive · space handbrake · R back on the road';

const secondsLeft = (state, ms) => Math.max(Math.ceil((ms - (performance.now() - state.heard)) / 1000), 0);

export function screen(game) {
  const { state } = game;
  if (game.showBoard) return leaderboard(game);
  if (!state) return game.link.joining ? panel('joining', 'Finding your seat', 'One moment.', row(leave(game))) : menu(game);
  if (state.held) return panel('held', 'Hold on', 'The race has moved to a new server, and is waiting for everyone to reconnect.');
  if (state.phase === 'waiting') return waiting(game);
  if (state.match) return state.match.phase !== 'running' && slip(game);
  return { banner, break: standings, standings, final }[state.set.phase]?.(game);
}

function menu(game) {
  const mode = (id, title, note, join, more) => button(id, [title, h('small', {}, note)], () => game.join(join), more);
  return h('section', { id: 'menu', className: 'panel' },
    h('h1', {}, 'racekit'), h('p', {}, 'Three new tracks every day.'),
    h('div', { className: 'modes' },
      mode('quick', 'Quick race', game.rookie ? 'Your first set is against easy drivers' : 'Three races, for today’s leaderboard', { way: 'quick', mode: 'rally' }, primary),
      mode('friends', 'Play with friends', 'Trucks, by invite code', { way: 'host', mode: 'rally' }),
      mode('circuit', 'Host a circuit race', 'Cars with real tyres', { way: 'host', mode: 'circuit' }),
      mode('drag', 'Drag race', 'Three runs of a quarter mile', { way: 'quick', mode: 'drag' }),
      mode('drag-friends', 'Drag with friends', 'Up to four, by invite code', { way: 'host', mode: 'drag' })),
    form('code', { placeholder: 'Invite code', maxLength: 12 }, 'Join', code => game.join({ way: 'code', code })),
    game.listed.map(room => row(`${titles[room.mode] ?? room.mode} · ${room.host} · ${room.people} in`, button(`room-${room.code}`, 'Join', () => game.join({ way: 'code', code: room.code })))),
    row(h('input', { id: 'name', placeholder: 'Your name (optional)', ariaLabel: 'Your name', maxLength: 20, value: localStorage.name ?? '', oninput: event => localStorage.name = event.target.value.trim() }),
      button('show-board', 'Leaderboard', () => game.openBoard())));
}

const leave = game => button('leave', 'Leave', () => game.leave());

function waiting(game) {
  const { state, link } = game, hosting = state.host === game.seat;
  const slot = (seat, i) => ({
    own: i === game.seat,
    cells: seat.occupant === 'human' ? [i + 1, driver(seat), i === state.host && faint('host')]
      : [i + 1, faint(seat.occupant === 'bot' ? 'AI driver' : 'Open'),
        hosting && button(`slot-${i}`, seat.occupant === 'bot' ? 'Open it' : 'Add AI', () => link.command('slot', { slot: i, on: seat.occupant !== 'bot' }))],
  });
  const note = state.code ? (hosting ? 'Give your friends this code.' : 'Waiting for the host to start.') : `Starting in ${secondsLeft(state, state.starts_in)} s. AI takes the empty seats.`;
  return panel('waiting', titles[state.mode] ?? state.mode, note,
    state.code && h('div', { id: 'invite', className: 'code' }, state.code), table(null, state.seats.map(slot)), state.set?.hosted && options(game, hosting),
    row((hosting || !state.code) && button('start', state.code ? 'Start' : 'Race now', () => link.command('start'), primary), leave(game)),
    h('div', { className: 'row faint keys' }, keys[state.mode]));
}

function options({ state, link }, hosting) {
  const { laps, pace } = state.set;
  const choice = (id, label, values, chosen, text) => h('label', {}, label, ' ', h('select', {
    id, disabled: !hosting, onchange: event => link.command('options', { laps, pace, [id]: +event.target.value }),
  }, values.map(value => h('option', { value, defaultSelected: value === chosen }, text(value)))));
  return row(
    choice('laps', 'Laps', [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], laps, String), choice('pace', 'AI pace', [60, 70, 80, 90, 100], pace, value => `${value}%`),
    h('label', {}, h('input', { id: 'listed', type: 'checkbox', defaultChecked: state.listed, disabled: !hosting, onchange: event => link.command('list', { on: event.target.checked }) }), ' List publicly'));
}

function banner({ state, seat }) {
  const last = line => line.races.at(-1), own = last(state.set.standings.find(line => line.seat === seat));
  const winner = state.seats[state.set.standings.find(line => last(line).place === 1).seat];
  return h('section', { id: 'banner', className: 'banner' }, h('h1', {}, ordinal(own.place)), h('p', {}, `${winner.name} wins. You score ${own.points}.`));
}

function standings({ state, seat, link }) {
  const { set } = state, ready = set.drivers[seat].ready;
  const line = (s, i) => ({
    own: s.seat === seat,
    cells: [i + 1, [driver(state.seats[s.seat]), set.drivers[s.seat].ready && faint('ready')], `${ordinal(s.races.at(-1).place)}, +${s.races.at(-1).points}`, s.points],
  });
  return panel('standings', `After race ${set.number} of ${set.races}`, set.phase === 'break' ? 'Waiting for the others.' : `Next race in ${secondsLeft(state, set.time_left)} s.`,
    table(['', 'Driver', 'Last race', 'Points'], set.standings.map(line)),
    row(button('ready', 'Ready', () => link.command('ready'), { ...primary, disabled: ready || set.phase === 'break' })));
}

function again(game) {
  const mayRestart = !game.state.code || game.state.host === game.seat;
  return [mayRestart ? button('again', 'Play again', () => game.link.command('again'), primary) : faint('The host can start another.'), leave(game)];
}

function final(game) {
  const { state, seat } = game, single = state.set.races === 1;
  const races = single ? ['Best lap'] : state.set.standings[0].races.map((_, n) => `R${n + 1}`);
  const line = (s, i) => ({
    own: s.seat === seat,
    cells: [i + 1, driver(state.seats[s.seat]), ...single ? [s.best_lap ? clock(s.best_lap) : '–'] : s.races.map(race => race.points), s.points, clock(s.time)],
  });
  return panel('final', 'Final standings', state.kind === 'rookie' ? 'That was your rookie set. The next one counts.' : state.day,
    table(['', 'Driver', ...races, 'Points', 'Time'], state.set.standings.map(line)),
    state.ranked && form('entry', { placeholder: 'Your name for the leaderboard', maxLength: 20, value: localStorage.name ?? '' }, 'Save', name => game.saveName(name)),
    row(again(game), state.ranked && button('show-board', 'Leaderboard', () => game.openBoard())));
}

function slip(game) {
  const { state } = game, { match } = state, lanes = match.lanes, name = lane => state.seats[lane.seat].name;
  const seconds = ms => ms ? (ms / 1000).toFixed(3) : '–', kmh = speed => speed ? (speed * 0.036).toFixed(1) : '–';
  const lines = [
    ['R/T', s => s.left ? (s.reaction / 1000).toFixed(3) : '–'], ['60 ft', s => seconds(s.feet_60)], ['330 ft', s => seconds(s.feet_330)],
    ['1/8', s => seconds(s.eighth)], ['km/h', s => kmh(s.eighth_speed)], ['1,000 ft', s => seconds(s.feet_1000)], ['1/4 ET', s => seconds(s.et)],
    ['km/h', s => kmh(s.trap_speed)], ['Result', s => s.place === 1 && s.et ? `WIN ${seconds(s.margin)}` : ordinal(s.place)],
  ].map(([label, cell]) => ({ cells: [label, ...lanes.map(lane => lane.slip ? cell(lane.slip) : '–')] }));
  const title = { won: `${name(lanes.find(lane => lane.place === 1))} wins`, drawn: 'A draw', abandoned: 'Match abandoned' }[match.outcome];
  return panel(title ? 'final' : 'slip', title ?? 'Time slip', title ? 'The last run:' : `Run ${match.run} stages in ${secondsLeft(state, match.time_left)} s.`,
    table(['', ...lanes.map(name)], [...lines, { own: true, cells: ['Points', ...lanes.map(lane => lane.out ? 'out' : lane.points)] }], 'slip'),
    title && row(again(game)));
}

function leaderboard(game) {
  const { board } = game, top = board?.top ?? [];
  const lines = [...top, ...(board?.around ?? []).filter(line => line.rank > top.length)];
  const shift = days => () => game.openBoard(new Date(Date.parse(board.day) + days * 86400e3).toISOString().slice(0, 10));
  return panel('board', 'Leaderboard', board ? `Quick races on the tracks of ${board.day}.` : 'Loading…',
    lines.length ? table(['', 'Driver', 'Points', 'Time'], lines.map(line => ({ own: line.own, cells: [line.rank, line.name || faint('No name yet'), line.points, clock(line.time)] }))) : board && h('p', {}, 'No results yet.'),
    row(button('close', 'Back', () => game.showBoard = false, primary), board && [button('earlier', '‹ Day before', shift(-1)), button('later', 'Day after ›', shift(1))]));
}
