// Plays whatever is on by pressing keys, as a person would.
setInterval(() => {
  const key = (code, down) => document.body.dispatchEvent(new KeyboardEvent(down ? 'keydown' : 'keyup', { code, bubbles: true }));
  const { state, race, run } = game;
  if (state?.match?.phase === 'running' && run) {
    const dash = run.strip.lanes[state.match.lanes.findIndex(lane => lane.seat === game.seat)];
    key('ArrowUp', run.now > run.strip.lights?.[3] - 900 && !(dash.flags & 1));
    key('ArrowRight', dash.flags & 32);
    // It taps, since a press that lands in the end of a gear change is ignored.
    key('Space', dash.gear === 3 && !(dash.flags & 16) && run.now % 200 < 100);
  } else if (state?.set && race?.frames.length) {
    const car = race.cars(true)[race.own], { sections, length, cars } = race.course, truck = cars[race.own].kind === 'truck';
    const bearing = ahead => {
      const s = sections.at(Math.round((car.distance + ahead) * 100 / length * sections.length) % sections.length);
      return Math.sin(Math.atan2(s.y / 100 - car.y, s.x / 100 - car.x) - car.heading);
    };
    const aim = bearing(9 + 0.4 * car.speed) - 0.14 * car.spin, tooFast = car.speed > (truck ? 30 : 13) && Math.abs(bearing(car.speed * (truck ? 1 : 1.8))) > (truck ? 0.6 : 0.2);
    key('ArrowLeft', aim > 0.04);
    key('ArrowRight', aim < -0.04);
    key('ArrowUp', !tooFast);
    key('ArrowDown', tooFast);
    key('KeyR', race.time(true) > 3000 && car.speed < 1 && race.time(true) % 3000 < 200);
  }
}, 20)
