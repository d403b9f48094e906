// Keys and touch pads, as one set of held actions.
import { h } from './dom.js';

const keys = {
  ArrowLeft: 'left', KeyA: 'left', ArrowRight: 'right', KeyD: 'right', ArrowUp: 'gas', KeyW: 'gas', ArrowDown: 'brake', KeyS: 'brake',
  Space: 'boost', KeyN: 'boost', ShiftLeft: 'handbrake', ShiftRight: 'handbrake', KeyR: 'respawn',
};

export const held = new Set();
let changed = () => {};

export function onChange(listener) { changed = listener; }

function set(action, down) {
  if (!action || held.has(action) === down) return;
  if (down) held.add(action); else held.delete(action);
  changed(action, down);
}

addEventListener('keydown', event => {
  if (event.target.closest?.('.panel') || event.ctrlKey || event.metaKey || !keys[event.code]) return;
  event.preventDefault();
  set(keys[event.code], true);
});
addEventListener('keyup', event => set(keys[event.code], false));
addEventListener('blur', () => [...held].forEach(action => set(action, false)));

// pads returns touch buttons, from pairs of an action and a label. Those from the third go on the right.
export function pads(...pairs) {
  return pairs.map(([action, label], i) => h('button', {
    id: `pad-${action}`, className: i === 2 ? 'gap' : '', tabIndex: -1, oncontextmenu: event => event.preventDefault(),
    onpointerdown: () => set(action, true), onpointerup: () => set(action, false),
    onpointercancel: () => set(action, false), onpointerleave: () => set(action, false),
  }, label));
}
