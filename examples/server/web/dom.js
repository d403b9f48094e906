// Small helpers for building the page. Strings only ever become text nodes.

export const colours = ['#ff4d4d', '#3fa7ff', '#ffd23f', '#4cd97b', '#c77dff', '#ff8c32', '#38e1d6', '#f4f6f8'];

export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(3).filter(child => child || child === 0));
  return element;
}

export const button = (id, label, onclick, more) => h('button', { id, onclick, type: 'button', ...more }, label);
export const row = (...children) => h('div', { className: 'row' }, children);
export const faint = text => h('span', { className: 'faint' }, ' ', text);
export const panel = (id, title, note, ...children) => h('section', { id, className: 'panel' }, h('h2', {}, title), h('p', {}, note), children);

export function form(id, field, label, submit) {
  const input = h('input', { id, required: true, autocomplete: 'off', ariaLabel: field.placeholder, ...field });
  const onsubmit = event => { event.preventDefault(); submit(input.value); };
  return h('form', { className: 'row', onsubmit }, input, h('button', { id: `${id}-go` }, label));
}

export function table(headings, rows, className = '') {
  const line = ({ own, cells }) => h('tr', { className: own ? 'own' : '' }, cells.map(cell => h('td', {}, cell)));
  return h('table', { className }, headings && h('tr', {}, headings.map(text => h('th', {}, text))), rows.map(line));
}

export const colourOf = seat => colours[seat.colour % colours.length];

export function driver(seat) {
  const dot = h('span', { className: 'dot' });
  dot.style.background = colourOf(seat);
  return [dot, seat.name, seat.presence !== 'connected' && faint(seat.presence)];
}

export function clock(ms, digits = 3) {
  const seconds = (Math.floor(ms % 60000 / 10 ** (3 - digits)) / 10 ** digits).toFixed(digits);
  return `${Math.floor(ms / 60000)}:${seconds.padStart(3 + digits, '0')}`;
}

export const ordinal = n => n + (['st', 'nd', 'rd'][n - 1] ?? 'th');

// show replaces an element's children only if they would look different, so that a click or typing is not lost.
export function show(id, ...children) {
  const target = document.getElementById(id), next = h('div', {}, children);
  if (target.shown === next.innerHTML) return;
  const typing = target.querySelector('input:focus');
  target.shown = next.innerHTML;
  target.replaceChildren(...next.childNodes);
  const again = typing && document.getElementById(typing.id);
  if (again) Object.assign(again, { value: typing.value }).focus();
}
