// racekit's thin client, for a game whose own engine simulates the cars. It has no physics, and no WebAssembly. See docs/javascript-thin.md.

export { RacekitError } from '../error.js';
export * from '../protocol.js';
export { Client, connect } from './client.js';
export * from './types.js';

/** @typedef {import('./types.js').Notice} Notice in place of the protocol's */
