// Draws a race: the track from above, turning with the player's car, and the instruments.
import { clock, colourOf, driver, h, ordinal } from './dom.js';
import { clamp, flags, turn } from './race.js';
import { disc, drawScenery, scenery, stroke } from './scenery.js';
import { drawVehicle } from './vehicle.js';

const keptMarks = 500;

export class RaceView {
  #marks = [];
  #last = [];

  constructor(race) {
    this.race = race;
    this.scenery = scenery(race.course);
  }

  draw(g, width, height, state, seconds) {
    const live = ['countdown', 'racing'].includes(state.set.phase) && !state.held;
    const cars = this.race.cars(live), own = cars[this.race.own];
    const seatOf = i => state.seats[this.race.course.cars[i].seat];
    const camera = this.camera ??= { heading: own.heading, span: 55 }, ease = rate => 1 - Math.exp(-rate * seconds);
    camera.heading += turn(camera.heading, own.heading) * ease(4);
    camera.span += (55 + 0.9 * Math.abs(own.speed) - camera.span) * ease(1.5);

    g.fillStyle = '#3f7a42';
    g.fillRect(0, 0, width, height);
    g.save();
    const scale = Math.min(height, 1.5 * width) / camera.span;
    g.translate(width / 2, height * 0.68);
    g.scale(scale, -scale);
    g.rotate(Math.PI / 2 - camera.heading);
    g.translate(-own.x, -own.y);
    const reach = Math.hypot(width / 2, height) / scale;
    drawScenery(g, this.scenery, tree => Math.hypot(tree.x - own.x, tree.y - own.y) < reach);
    this.#skid(g, cars);
    cars.forEach((car, i) => {
      const { length, width, kind } = this.race.course.cars[i];
      g.save();
      g.translate(car.x, car.y);
      g.rotate(car.heading);
      g.globalAlpha = car.flags & flags.ghost ? 0.4 : 1;
      drawVehicle(g, { length: length / 100, width: width / 100, colour: colourOf(seatOf(i)), truck: kind === 'truck', flame: live && car.flags & flags.boosting });
      g.restore();
    });
    g.restore();
    if (this.race.time(live) < 1000 || own.flags & flags.ghost && !(own.flags & flags.finished)) marker(g, width / 2, height * 0.68 - 3 * scale);
    this.#map(g, width, cars, seatOf);
    return live ? this.#instruments(state, own, seatOf) : [];
  }

  #skid(g, cars) {
    const wheels = cars.map(car => [-0.8, 0.8].map(side => {
      const cos = Math.cos(car.heading), sin = Math.sin(car.heading);
      return [car.x - 1.2 * cos - side * sin, car.y - 1.2 * sin + side * cos];
    }));
    cars.forEach((car, i) => wheels[i].forEach((to, side) => {
      const from = this.#last[i]?.[side], moved = from && Math.hypot(to[0] - from[0], to[1] - from[1]);
      if (Math.abs(car.slide) > 3.5 && moved > 0 && moved < 4) this.#marks.push([from, to]);
    }));
    [this.#last, this.#marks] = [wheels, this.#marks.slice(-keptMarks)];
    const path = new Path2D();
    for (const [from, to] of this.#marks) {
      path.moveTo(...from);
      path.lineTo(...to);
    }
    stroke(g, path, '#00000030', 0.3);
  }

  #map(g, width, cars, seatOf) {
    const { left, right, top, bottom } = this.scenery.bounds, size = clamp(width / 7, 90, 170);
    const scale = size / Math.max(right - left, top - bottom);
    g.save();
    g.translate(width - 24, 64);
    g.scale(scale, -scale);
    g.translate(-right, -top);
    stroke(g, this.scenery.centre, '#0d1117c0', 10 / scale);
    stroke(g, this.scenery.centre, '#ffffffb0', 3 / scale);
    cars.forEach((car, i) => disc(g, car.x, car.y, 3.5 / scale, colourOf(seatOf(i))));
    const own = cars[this.race.own];
    disc(g, own.x, own.y, 7 / scale, '#fff');
    disc(g, own.x, own.y, 5 / scale, colourOf(seatOf(this.race.own)));
    g.restore();
  }

  #instruments(state, own, seatOf) {
    const { race } = this, { laps, length } = race.course, time = race.time(true);
    const lap = clamp(Math.floor(own.distance * 100 / length) + 1, 1, laps || Infinity);
    const ownCountdown = state.set.drivers[race.course.cars[race.own].seat].countdown - (performance.now() - state.heard);
    const call = time < 0 ? Math.ceil(-time / 1000)
      : ownCountdown > 0 ? Math.ceil(ownCountdown / 1000)
        : time < 800 ? 'GO!'
          : own.flags & flags.finished ? 'Finished'
            : own.flags & flags.wrongWay ? 'Wrong way'
              : race.timeLeft > 0 && `${Math.ceil(race.timeLeft / 1000)} s left`;
    return [
      h('div', { className: 'status' },
        h('b', { id: 'place' }, ordinal(race.order.indexOf(race.own) + 1)), ` of ${race.order.length}`,
        h('div', { id: 'lap' }, `Lap ${lap}${laps ? `/${laps}` : ''} · ${clock(Math.max(time, 0), 1)}`),
        h('ol', {}, race.order.map(i => h('li', { className: i === race.own ? 'own' : '' }, driver(seatOf(i)))))),
      h('div', { className: 'speed' }, h('b', {}, Math.round(Math.abs(own.speed) * 3.6)), ' km/h',
        own.gear !== 0 && ` · gear ${own.gear < 0 ? 'R' : own.gear}`, h('div', { className: 'nitro' }, '▮'.repeat(own.nitro))),
      h('div', { className: 'call' }, call),
    ];
  }
}

function marker(g, x, y) {
  y -= 6 + 4 * Math.sin(performance.now() / 150);
  Object.assign(g, { fillStyle: '#ffc531', font: 'italic 900 18px system-ui, sans-serif', textAlign: 'center' });
  g.fill(new Path2D(`M${x} ${y} l-11 -15 h22 z`));
  g.fillText('YOU', x, y - 20);
}
