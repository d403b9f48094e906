// The daily leaderboard.
import { h } from '../dom.js';
import { button, clock, faint, panel, primary, table } from '../widgets.js';

/** @import { Game } from '../game.js' */

const dayMs = 86400e3;

/** @param {Game} game */
export function leaderboard({ board, online }) {
  const { page } = board, top = page?.top ?? [];
  const placings = [...top, ...(page?.around ?? []).filter(line => line.rank > top.length)];
  const lines = placings.map(line => ({
    own: line.own, cells: [line.rank, line.name || faint('No name yet'), line.points, `${clock(line.time)}${line.estimate ? '*' : ''}`],
  }));
  /** @type {(day: string, days: number) => () => void} */
  const turn = (day, days) => () => board.show(new Date(Date.parse(day) + days * dayMs).toISOString().slice(0, 10));
  const note = board.waiting && !online ? 'You are offline. It will load when the link is back.'
    : board.failure || (page ? `Quick races on the tracks of ${page.day}.` : 'Loading…');
  return panel('board', 'Leaderboard', note,
    lines.length ? table(['', 'Driver', 'Points', 'Time'], lines) : page && h('p', {}, 'No results yet.'),
    placings.some(line => line.estimate) ? h('p', {}, faint('* Estimated, as a race was not finished.')) : null,
    h('div', { className: 'row actions' }, button('close', 'Back', () => board.close(), primary),
      page && [button('earlier', '‹ Day before', turn(page.day, -1)), button('later', 'Day after ›', turn(page.day, 1))]));
}
