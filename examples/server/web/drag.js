// One drag run: its strip frames, and the player's time-stamped presses.
import { Clock } from './net.js';
import { clamp, tickMs } from './race.js';

export const flags = { left: 1, done: 2, bogging: 4, spinning: 8, shifting: 16, shiftLight: 32, nitrousReady: 64, nitrousBurning: 128 };
export const actions = { down: 0, up: 1, shift: 2, nitrous: 3 };

export class Run {
  #clock = new Clock();
  #shown = 0;
  #presses = [];

  receive(strip) {
    this.strip = strip;
    this.#clock.observe(strip.now);
  }

  // now is the moment on the player's tree: a tick behind the clock, so that no press is from the server's future.
  get now() { return this.#shown = Math.max(this.#shown, Math.floor(this.#clock.read(400) - tickMs)); }

  press(link, action) {
    const press = { staging: this.strip.staging, at: this.now, action };
    this.#presses.push(press);
    link.send({ press });
  }

  // lanes carries every car on to the present. The player's needle and gear answer their own presses at once.
  lanes(own, dial) {
    const { now, strip } = this;
    return strip.lanes.map((dash, lane) => {
      const ahead = dash.flags & flags.done ? 0 : (now - strip.now) / 1000;
      const shown = { ...dash, speed: dash.speed / 100, distance: (dash.distance + dash.speed * ahead) / 100 };
      if (lane !== own) return shown;
      if (dash.flags & flags.left) {
        const shifted = this.#presses.some(p => p.action === actions.shift && p.at >= strip.now);
        return shifted ? { ...shown, gear: Math.min(dash.gear + 1, 5), flags: dash.flags & ~flags.shiftLight } : shown;
      }
      let rpm = dial.idle, from = 0, down = false;
      for (const { at, action } of [...this.#presses.filter(p => p.action <= actions.up), { at: now }]) {
        rpm = clamp(rpm + (at - from) * (down ? dial.rise : -dial.fall), dial.idle, dial.limiter);
        [from, down] = [at, action === actions.down];
      }
      return { ...shown, rpm };
    });
  }
}
