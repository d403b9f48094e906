// Ties the page together: what the server has said, and a picture of it sixty times a second.
import { held, onChange, pads } from './controls.js';
import { button, clock, show } from './dom.js';
import { actions, Run } from './drag.js';
import { drawDrag } from './dragview.js';
import { Link } from './net.js';
import { Race } from './race.js';
import { RaceView } from './raceview.js';
import { screen } from './screens.js';

const refusals = {
  code: 'No room has that code.', started: 'That room has already started.', full: 'That room is full.', seat_lost: 'Your seat is no longer held.',
  no_entry: 'The AI drove too much of this set for it to be ranked.', internal: 'The server had to close that room.', phase: '',
};

localStorage.player ??= crypto.getRandomValues(new Uint32Array(4)).join('-');

export const game = {
  listed: [],
  link: new Link(localStorage.player, receive),

  get rookie() { return !localStorage.veteran && !localStorage.name; },

  join(join) { this.link.join({ ...join, name: localStorage.name ?? '', rookie: this.rookie }); },

  leave() {
    this.link.command('leave');
    this.link.forget();
  },

  openBoard(day = this.state?.day) {
    this.showBoard = true;
    this.link.command('board', { mode: 'rally', day });
  },

  saveName(name) {
    this.link.command('name', { name });
    this.naming = name;
  },
};

function toast(text) { Object.assign(game, { toast: text, toastEnds: performance.now() + 3000 }); }

function receive({ seated, state, course, frame, order, strip, event, board, rooms, error }) {
  if (seated) Object.assign(game, { seat: seated.seat, state: null, race: null, run: null, showBoard: false });
  if (course) game.race = new Race(course, game.seat);
  if (frame && frame.course === game.race?.course.id) game.race.receive(frame);
  if (order && game.race) game.race.order = order.cars;
  if (strip) takeStrip(strip);
  if (state) takeState(state);
  if (rooms) game.listed = rooms.listed ?? [];
  if (board && game.naming) [localStorage.name, game.naming, game.showBoard] = [game.naming, null, true];
  if (board) game.board = board;
  if (event?.kind === 'lap') toast(`Lap ${clock(event.time)}`);
  if (event?.kind === 'late') toast(`Lag cost you ${event.time} ms`);
  if (event?.kind === 'graduated') localStorage.veteran = true;
  if (error) {
    game.naming = null;
    toast(refusals[error.code] ?? error.text.split(': ').at(-1));
  }
}

function takeState(state) {
  game.state = { ...state, heard: performance.now() };
  game.link.playing = state.phase === 'playing';
  if (state.phase === 'waiting') Object.assign(game, { run: null, showBoard: false });
  if (state.set?.phase === 'final') localStorage.veteran = true;
  // This page shows no advertisement, so it is back from the break at once.
  if (['banner', 'break'].includes(state.set?.phase) && !state.set.drivers[game.seat].back) game.link.command('back');
}

function takeStrip(strip) {
  const staged = strip.staging !== game.run?.strip.staging;
  if (staged) game.run = new Run();
  game.run.receive(strip);
  if (staged && held.has('gas')) game.run.press(game.link, actions.down);
}

onChange((action, down) => {
  if (action === 'respawn' && down && game.state?.set?.phase === 'racing') game.link.command('respawn');
  if (!game.run || game.state?.match?.phase !== 'running') return;
  if (action === 'gas') game.run.press(game.link, down ? actions.down : actions.up);
  if (down && (action === 'right' || action === 'handbrake')) game.run.press(game.link, actions.shift);
  if (down && action === 'boost') game.run.press(game.link, actions.nitrous);
});

setInterval(() => game.link.joining || game.link.command('rooms'), 2000);

const canvas = document.getElementById('scene'), g = canvas.getContext('2d');
let view, last = 0;

function drawBackdrop(width, height, now) {
  g.fillStyle = '#0d1117';
  g.fillRect(0, 0, width, height);
  g.save();
  g.translate(width / 2, height / 2);
  g.rotate(-0.35);
  g.fillStyle = '#ffffff0a';
  const size = 56, across = Math.ceil(Math.max(width, height) / size / 2) * 2;
  for (let x = -across; x < across; x++) {
    for (let y = -4 + (x & 1); y < 4; y += 2) g.fillRect(x * size + now / 60 % (2 * size), y * size, size, size);
  }
  g.restore();
}

function paint(now) {
  requestAnimationFrame(paint);
  const seconds = Math.min((now - last) / 1000, 0.1), density = Math.min(devicePixelRatio, 2), width = innerWidth, height = innerHeight;
  last = now;
  if (canvas.width !== Math.round(width * density) || canvas.height !== Math.round(height * density)) {
    [canvas.width, canvas.height] = [Math.round(width * density), Math.round(height * density)];
  }
  g.setTransform(density, 0, 0, density, 0, 0);
  if (!game.link.joining) game.state = null;

  const { state, race, run, link } = game, started = state && state.phase !== 'waiting';
  let instruments = [], touch = [];
  if (started && state.set && race?.frames.length) {
    if (view?.race !== race) view = new RaceView(race);
    instruments = view.draw(g, width, height, state, seconds);
    if (instruments.length) {
      race.drive(link, seconds);
      touch = pads(['left', '◀'], ['right', '▶'], ['boost', state.set.hosted ? 'Drift' : 'Nitro'], ['brake', 'Brake'], ['gas', 'Gas']);
    }
  } else if (started && state.match && run) {
    drawDrag(g, width, height, state, run, state.match.lanes.findIndex(lane => lane.seat === game.seat));
    if (state.match.phase === 'running') touch = pads(['right', 'Shift'], ['boost', 'Nitrous'], ['gas', 'Gas']);
  } else {
    drawBackdrop(width, height, now);
  }
  show('hud', instruments);
  show('pads', touch);
  show('tools', state?.phase === 'playing' && [state.set?.phase === 'racing' && button('respawn', 'Reset', () => link.command('respawn'), { tabIndex: -1 }), button('quit', 'Leave', () => game.leave(), { tabIndex: -1 })]);
  show('screen', screen(game));
  show('link', link.trouble);
  show('toast', now < game.toastEnds && game.toast);
}
requestAnimationFrame(paint);
