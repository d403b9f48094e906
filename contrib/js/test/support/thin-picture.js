import { connect } from 'racekit/thin';

const client = connect({ url: '/play', player: crypto.randomUUID() });
await client.join({ way: 'quick', mode: 'stunts', name: 'Ann' });

/** Call this for each picture. */
export function update(engine) {
  const { race } = client.view();
  if (!race) return;
  for (const { car, pose } of client.placements()) engine.place(car, pose);
  for (const { car, vel } of client.pushes()) engine.addVelocity(car, vel);

  const mine = [];
  for (const [car, view] of race.cars.entries()) {
    if (view.mine) mine.push(car);
    else engine.show(car, view.pose, view.payload);
  }
  engine.simulate(mine.filter(car => !race.cars[car].still), race.now);
  client.report(mine.map(car => ({ car, pose: engine.poseOf(car) })));
}
