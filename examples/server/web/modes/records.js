// The stage's board and ghosts, from the server's routes under /stage.
import { turn } from '../maths.js';
import { player } from '../player.js';

/** @import { State } from '../types.js' */

/** @typedef {[x: number, y: number, heading: number, distance: number, height: number, pitch: number, roll: number]} GhostPose */
/** @typedef {{ name: string, time: number, splits: number[], step: number, poses: GhostPose[] }} Run */
/** @typedef {{ count: number, lines: { rank: number, name: string, time: number, own: boolean }[] }} Board */

const refreshMs = 1000;

class Ghost {
  #run;

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
    this.name = run.name;
    this.time = run.time;
    this.splits = run.splits;
  }

  /** @param {number} ms since the green */
  at(ms) {
    const { poses, step } = this.#run, place = Math.min(Math.max(ms / step, 0), poses.length - 1), share = place % 1;
    const [x, y, heading] = poses[Math.floor(place)], to = poses[Math.ceil(place)];
    return { x: x + (to[0] - x) * share, y: y + (to[1] - y) * share, heading: heading + turn(heading, to[2]) * share };
  }

  /**
   * Returns how many ms later than the ghost a car is at a distance past the start line.
   * @param {number} distance
   * @param {number} ms
   */
  gap(distance, ms) {
    const { poses, step } = this.#run, next = poses.findIndex(pose => pose[3] >= distance);
    if (distance <= 0 || next < 1) return undefined;
    return ms - (next - (poses[next][3] - distance) / (poses[next][3] - poses[next - 1][3])) * step;
  }
}

/**
 * Returns undefined if the server has no such thing.
 * @template T
 * @param {string} route
 * @param {Record<string, string>} query
 * @returns {Promise<T | undefined>}
 */
async function ask(route, query) {
  const response = await fetch(`stage/${route}?${new URLSearchParams(query)}`, { headers: { 'Racekit-Player': player.id }, signal: AbortSignal.timeout(10_000) });
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export class Records {
  /** @type {number | 'own'} whose ghost to race: a rank, the player's own, or 0 for none */
  rival = 1;
  /** @type {Ghost | undefined} */
  ghost;
  /** @type {Board | undefined} */
  board;
  failure = '';
  /** The room and the rival that the ghost was last asked for. */
  #wanted = '';
  #refreshAt = 0;

  nextRival() { this.rival = this.rival === 1 ? 'own' : this.rival ? 0 : 1; }

  /**
   * Fetches the rival's ghost, once for each room. It is kept at the finish, to compare with.
   * @param {State} state
   */
  begin({ room, day }) {
    const wanted = `${room} ${this.rival}`;
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    this.ghost = this.board = undefined;
    if (!this.rival) return;
    /** @type {Promise<Run | undefined>} */
    const asked = ask('ghost', { day, rank: String(this.rival) });
    asked.then(
      run => wanted === this.#wanted && (this.ghost = run && new Ghost(run)),
      () => setTimeout(() => wanted === this.#wanted && (this.#wanted = ''), refreshMs));
  }

  /**
   * Keeps the board fresh, as a run gets there a moment after its finish.
   * @param {string} day
   */
  refresh(day) {
    if (performance.now() < this.#refreshAt) return;
    this.#refreshAt = Infinity;
    /** @type {Promise<Board | undefined>} */
    const asked = ask('board', { day });
    void asked.then(board => Object.assign(this, { board, failure: '' }), () => this.failure = 'The board cannot be loaded just now.')
      .finally(() => this.#refreshAt = performance.now() + refreshMs);
  }
}
