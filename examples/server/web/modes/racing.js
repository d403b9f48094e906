// What the modes that race on a track have in common.
import { held } from '../controls.js';
import { h } from '../dom.js';
import { RaceView } from '../draw/race.js';
import { clamp, ease } from '../maths.js';
import { clock } from '../widgets.js';
import { Instruments } from './instruments.js';
import { results } from './results.js';

/** @import { Content } from '../dom.js' */
/** @import { Game, Room } from '../game.js' */
/** @import { Input } from '../js/src/index.js' */
/** @import { Course, Race } from '../types.js' */
/** @import { Mode } from './index.js' */

/**
 * @typedef {object} Racing
 * @property {string} boostLabel the name on the pad that does what the space bar does
 * @property {Partial<Input>} boost what it does
 * @property {(game: Game, room: Room, g: CanvasRenderingContext2D) => void} [drawGround] draws on the road, in metres, under the cars
 * @property {(game: Game, room: Room) => Content} [gauge] goes under the speed
 * @property {(game: Game, room: Room, race: Race) => Content} [status] goes in the corner, in place of the order and the lap
 * @property {(room: Room) => number} [follow] gives the car to follow, for somebody who has none
 */

const full = 127;
/** The rate in 1/s at which a truck's steering follows the keys, and the speed in m/s under which its brake reverses it. */
const truckSteerRate = 14, reverseSpeed = 1;

/**
 * @param {Racing} racing
 * @returns {Pick<Mode, 'onLeaving' | 'screen' | 'picture' | 'drive' | 'press' | 'news'>}
 */
export function racing({ boostLabel, boost, drawGround, gauge, status, follow }) {
  /** @type {{ course: Course, scene: RaceView, instruments: Instruments } | undefined} */
  let shown;
  let steer = 0;

  /** @type {Mode['drive']} */
  function drive(game, { view }, seconds) {
    const car = view.race?.cars[view.car];
    if (!car) return;
    // The client's assists look after a four-wheel car.
    const truck = view.course?.cars[view.car].kind !== 'car', reversing = truck && held.has('brake') && car.gauges.speed < reverseSpeed;
    steer += (Number(held.has('right')) - Number(held.has('left')) - steer) * (truck ? ease(truckSteerRate, seconds) : 1);
    game.attempt(client => client.drive({
      steer: Math.round(full * steer), throttle: reversing ? -full : held.has('gas') && !held.has('brake') ? full : 0,
      brake: held.has('brake') && !reversing ? full : 0, handbrake: held.has('handbrake') ? full : 0, ...held.has('boost') && boost,
    }));
  }

  return {
    onLeaving: 'The AI takes your car, and you cannot come back to it.',
    screen: results,
    drive,

    press(game, room, action, down) {
      if (action === 'respawn' && down && room.view.car >= 0 && room.state.set?.phase === 'racing') game.command({ kind: 'respawn' });
      drive(game, room, 0); // so that a tap between two pictures counts
    },

    picture(game, room, canvas) {
      const { course, race } = room.view, { set, held: stopped } = room.state;
      if (!course || !race?.cars.length || !set) return undefined;
      if (shown?.course !== course) shown = { course, scene: new RaceView(course), instruments: new Instruments(course) };
      const live = (set.phase === 'countdown' || set.phase === 'racing') && !stopped;
      const driving = room.view.car >= 0, followed = driving ? room.view.car : clamp(follow?.(room) ?? 0, 0, race.cars.length - 1);
      shown.scene.draw(canvas, room, race, { followed, live }, () => drawGround?.(game, room, canvas.g));
      if (!live) return {};
      if (!driving) return { hud: h('div', { className: 'corner' }, status?.(game, room, race)) };
      return {
        hud: shown.instruments.read(game, room, race, set, { status: status?.(game, room, race), gauge: gauge?.(game, room) }),
        pads: [['left', '◀'], ['right', '▶'], ['boost', boostLabel], ['brake', 'Brake'], ['gas', 'Gas']],
      };
    },

    news({ kind, seat, time }, { state, seat: own }) {
      if (kind === 'cut') return time > 0 ? `Corner cut: ${time / 1000} s added to your time` : 'Corner cut: this lap has no time';
      if (kind === 'lap') return `Lap ${clock(time)}`;
      if (state.phase !== 'playing' || seat < 0) return '';
      const { name } = state.seats[seat];
      if (seat === own) return kind === 'reconnected' && 'You are back. The AI drove while you were away.';
      return { disconnected: `${name} is away, and the AI is driving.`, reconnected: `${name} is back.`, departed: `${name} left, and the AI is driving.` }[kind];
    },
  };
}
