// Draws a drag run: the strip from above, the tree and the dial.
import { colourOf } from './dom.js';
import { flags } from './drag.js';
import { disc, stroke } from './scenery.js';
import { drawVehicle } from './vehicle.js';

const finish = 402.336, laneWidth = 5;
const marks = [[0, 'START'], [18.288, '60 ft'], [100.584, '330 ft'], [201.168, '1/8'], [304.8, '1,000 ft'], [finish, 'FINISH']];

function text(g, words, x, y, size, colour = '#f4f6f8', textAlign = 'center') {
  Object.assign(g, { font: `italic 800 ${size}px system-ui, sans-serif`, fillStyle: colour, textAlign });
  g.fillText(words, x, y);
}

export function drawDrag(g, width, height, state, run, own) {
  const { dial } = state.match, lanes = run.lanes(own, dial), seats = state.match.lanes.map(lane => state.seats[lane.seat]);
  g.fillStyle = '#10151c';
  g.fillRect(0, 0, width, height);
  drawStrip(g, width, height * 0.1, height * 0.42, lanes, seats, state.match.lanes, own);

  const radius = Math.min(height * 0.17, width * 0.22), y = height * 0.56 + radius * 1.1;
  drawDial(g, width / 2, y, radius, dial, lanes[own]);
  drawTree(g, width / 2 - radius * 1.65, y, radius / 5.5, run);
  const dash = lanes[own], x = width / 2 + radius * 1.7;
  text(g, Math.round(dash.speed * 3.6), x, y - radius * 0.3, radius / 3);
  text(g, 'km/h', x, y - radius * 0.1, radius / 8, '#9aa7b4');
  text(g, 'NITROUS', x, y + radius * 0.4, radius / 6, dash.flags & flags.nitrousBurning ? '#fff' : dash.flags & flags.nitrousReady ? '#55d7ff' : '#39434f');

  const green = run.strip.lights?.[3] ?? Infinity;
  const advice = dash.flags & flags.bogging ? 'Bogged down' : dash.flags & flags.spinning ? 'Wheelspin' : dash.flags & flags.shiftLight ? 'SHIFT'
    : dash.flags & flags.left ? '' : run.now >= green ? 'GO!' : 'Have the revs in the green band at the green light';
  text(g, `Run ${state.match.run} of ${state.match.runs}`, 16, 32, 20, '#f4f6f8', 'left');
  text(g, advice, width / 2, height * 0.555, Math.min(20, width / 30), '#ffc531');
}

function drawStrip(g, width, top, height, lanes, seats, standing, own) {
  const scale = Math.min(height / (lanes.length * laneWidth + 3), width / 32), deep = lanes.length * laneWidth * scale;
  const x = metres => width * 0.35 + (metres - lanes[own].distance) * scale;
  g.fillStyle = '#3a404a';
  g.fillRect(0, top, width, deep);
  for (let lane = 0; lane <= lanes.length; lane++) {
    const edge = lane % lanes.length === 0;
    g.lineDashOffset = lanes[own].distance * scale;
    stroke(g, new Path2D(`M0 ${top + lane * laneWidth * scale} h${width}`), edge ? '#e0443a' : '#ffffff70', edge ? 6 : 2, [6 * scale, 4 * scale]);
  }
  g.lineDashOffset = 0;
  for (const [metres, label] of marks) {
    g.fillStyle = metres % finish ? '#ffffff50' : '#fff';
    g.fillRect(x(metres), top, metres % finish ? 2 : 8, deep);
    text(g, label, x(metres), top - 9, 13, '#9aa7b4');
  }
  lanes.forEach((dash, lane) => {
    if (standing[lane].out) return;
    const y = top + (lane + 0.5) * laneWidth * scale, colour = colourOf(seats[lane]);
    text(g, seats[lane].name + (lane === own ? ' (you)' : ''), 12, y - 1.2 * scale, 14, colour, 'left');
    g.save();
    g.translate(x(dash.distance - 2.3), y);
    g.scale(scale, scale);
    drawVehicle(g, { length: 4.6, width: 2, colour, flame: dash.flags & flags.nitrousBurning });
    g.restore();
    g.fillStyle = colour;
    g.fillRect(0, top + deep + 8 + 4 * lane, width * dash.distance / finish, 3);
  });
}

function drawTree(g, x, y, size, run) {
  g.fillStyle = '#232c38';
  g.beginPath();
  g.roundRect(x - 1.5 * size, y - 5 * size, 3 * size, 10 * size, size);
  g.fill();
  for (let lamp = 0; lamp < 4; lamp++) {
    const lit = run.now >= (run.strip.lights?.[lamp] ?? Infinity), colour = lamp < 3 ? '#ffb020' : '#35e06a';
    Object.assign(g, { shadowColor: colour, shadowBlur: lit ? size : 0 });
    disc(g, x, y + (lamp - 1.5) * 2.35 * size, size, lit ? colour : `${colour}22`);
  }
  g.shadowBlur = 0;
}

function drawDial(g, x, y, radius, dial, dash) {
  const angle = rpm => Math.PI * (0.75 + 1.5 * rpm / dial.limiter);
  const at = (rpm, share) => [x + Math.cos(angle(rpm)) * radius * share, y + Math.sin(angle(rpm)) * radius * share];
  const band = (from, to, colour) => {
    const path = new Path2D();
    path.arc(x, y, radius * 0.92, angle(from), angle(to));
    stroke(g, path, colour, radius / 10);
  };
  disc(g, x, y, radius * 1.04, dash.flags & flags.shiftLight ? '#7a1f1a' : '#1b232e');
  band(0, dial.limiter, '#39434f');
  if (!(dash.flags & flags.left)) band(dial.launch_low, dial.launch_high, '#35e06a');
  band(dial.shift_light, dial.limiter, '#ff4d4d');
  for (let rpm = 0; rpm <= dial.limiter; rpm += 1000) text(g, rpm / 1000, at(rpm, 0.72)[0], at(rpm, 0.72)[1] + radius / 20, radius / 7);
  stroke(g, new Path2D(`M${x} ${y} L${at(dash.rpm, 0.9).join(' ')}`), '#ffc531', radius / 30);
  disc(g, x, y, radius / 12, '#ffc531');
  text(g, dash.gear, x, y + radius * 0.72, radius / 2.6);
}
