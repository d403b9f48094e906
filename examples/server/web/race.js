// One race: its frames, the cars between them, and the player's inputs.
import { Clock } from './net.js';
import { held } from './controls.js';

export const flags = { ghost: 1, finished: 2, wrongWay: 4, boosting: 8, computer: 16, parked: 32 };
export const tickMs = 1000 / 60;
export const clamp = (x, lo, hi) => Math.min(Math.max(x, lo), hi);
export const turn = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

function unpack({ body, ...rest }) {
  return { ...rest, x: body.x / 100, y: body.y / 100, heading: body.heading / 1000, vx: body.vx / 100, vy: body.vy / 100, spin: body.spin / 100 };
}

function moving(car) {
  const cos = Math.cos(car.heading), sin = Math.sin(car.heading);
  return { ...car, speed: car.vx * cos + car.vy * sin, slide: car.vy * cos - car.vx * sin };
}

export class Race {
  frames = [];
  order = [];
  #clock = new Clock();
  #steer = 0;
  #number = 0;
  #sent = '';
  #sentAt = 0;

  constructor(course, seat) {
    this.course = course;
    this.own = course.cars.findIndex(car => car.seat === seat);
  }

  receive(frame) {
    this.frames = [...this.frames.slice(-15), { at: frame.tick * tickMs, cars: frame.cars.map(unpack) }];
    this.timeLeft = frame.time_left;
    this.#clock.observe(frame.tick * tickMs);
  }

  // time is in ms from the green.
  time(live) { return (live ? this.#clock.read(100) : this.frames.at(-1).at) - this.course.green * tickMs; }

  // cars are drawn only as far in the past as the link's jitter needs, since this page does not predict.
  cars(live) {
    const at = live ? this.#clock.read(200) - 25 - this.#clock.jitter : this.frames.at(-1).at;
    const next = this.frames.findIndex(frame => frame.at > at);
    const from = this.frames.at(next < 0 ? -1 : Math.max(next - 1, 0)), seconds = Math.max(at - from.at, 0) / 1000;
    return from.cars.map((a, i) => {
      const b = next > 0 && this.frames[next].cars[i];
      if (!b) return moving({ ...a, x: a.x + a.vx * seconds, y: a.y + a.vy * seconds, heading: a.heading + a.spin * seconds });
      const share = (at - from.at) / (this.frames[next].at - from.at);
      return moving({ ...a, x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share, heading: a.heading + turn(a.heading, b.heading) * share });
    });
  }

  // drive turns the held keys into an input, with the keyboard assists, and sends any change.
  drive(link, seconds) {
    const car = moving(this.frames.at(-1).cars[this.own]), isTruck = this.course.cars[this.own].kind === 'truck';
    const handbrake = held.has('handbrake') || !isTruck && held.has('boost');
    const reversing = held.has('brake') && car.speed < 1;
    let steer = held.has('right') - held.has('left'), throttle = reversing ? -1 : +(held.has('gas') && !held.has('brake'));
    if (!isTruck) {
      const wheelbase = 2.6, grip = 1.6 * 9.81, lock = 0.6, spare = 0.12;
      steer *= Math.min((Math.atan(wheelbase * grip / car.speed ** 2) + spare) / lock, 1);
      const slide = (car.slide - 1.2 * car.spin) / Math.max(car.speed, 3), excess = handbrake ? 0 : slide - clamp(slide, -0.05, 0.05);
      steer = clamp(steer - 1.2 * excess, -1, 1);
      const cornering = Math.min(Math.abs(car.spin * car.speed) / grip, 1);
      throttle *= Math.min(0.7 + car.speed / 100, 1) * clamp(1 - 12 * Math.abs(excess) - 0.7 * cornering, 0.12, 1);
    }
    this.#steer += (steer - this.#steer) * (1 - Math.exp(-(isTruck ? 14 : 8) * seconds));
    const input = {
      steer: Math.round(127 * this.#steer), throttle: Math.round(127 * throttle), brake: held.has('brake') && !reversing ? 127 : 0,
      handbrake: handbrake ? 127 : 0, nitro: isTruck && held.has('boost'),
    };
    const text = JSON.stringify(input), now = performance.now();
    if (text === this.#sent || now - this.#sentAt < 25) return;
    [this.#sent, this.#sentAt] = [text, now];
    link.send({ drive: { course: this.course.id, inputs: [{ number: ++this.#number, ...input }] } });
  }
}
