// The protocol's types, with the names and units of docs/protocol.md: ms, cm, cm/s and mrad.

/**
 * @typedef {{name?: string, rookie?: boolean, loadout?: Partial<Loadout>} & (
 *   {way: 'quick' | 'host', mode: string} | {way: 'code', code: string} | {way: 'token', token: string} | {way: 'watch', code?: string, room?: string}
 * )} Join
 */

/**
 * @typedef {{kind: 'start' | 'leave' | 'again' | 'respawn' | 'back' | 'ready' | 'rooms'}
 *   | {kind: 'slot', slot: number, on: boolean} | {kind: 'list', on: boolean} | {kind: 'options', laps: number, pace: number}
 *   | {kind: 'name', name: string, mode?: string, day?: string} | {kind: 'board' | 'ratings', mode: string, day?: string} | {kind: 'loadout', loadout: Partial<Loadout>}
 *   | {kind: 'track', track: string}
 * } Command
 */

/** @typedef {{vehicle: string, class: string, livery: string, extra: string}} Loadout */

/**
 * One part is not null.
 * @typedef {{event: RoomEvent | null, error: Refusal | null, board: Board | null, rooms: Rooms | null}} Notice
 */

/** @typedef {{kind: string, seat: number, time: number, data: string, serious: boolean, amount: number, push: SpacePoint | null}} RoomEvent */
/** @typedef {{code: string, text: string, fatal: boolean, request: string, url: string}} Refusal */
/** @typedef {{mode: string, day: string, top: Placing[], around: Placing[], season: string}} Board */
/** @typedef {{rank: number, name: string, points: number, time: number, own: boolean, estimate: boolean}} Placing */
/** @typedef {{listed: Listing[]}} Rooms */
/** @typedef {{code: string, mode: string, host: string, people: number, laps: number, pace: number, track?: ChosenTrack}} Listing */

/**
 * A track from the server's store. Its name and author are a player's own text: never treat them as markup.
 * @typedef {{id: string, name: string, author: string}} ChosenTrack
 */

/**
 * @typedef {{
 *   room: string, mode: string, kind: 'quick' | 'private' | 'rookie' | 'booked', phase: 'waiting' | 'playing' | 'finished',
 *   code: string, listed: boolean, ranked: boolean, held: boolean, host: number, starts_in: number, day: string,
 *   seats: Seat[], set: RaceSet | null, match: Match | null, spectators: number, new_host_in: number, track?: ChosenTrack,
 * }} State
 */

/**
 * @typedef {{
 *   occupant: 'open' | 'bot' | 'human', name: string, colour: number, presence: 'connected' | 'reconnecting' | 'dropped' | 'left',
 *   rookie: boolean, role: string, loadout: Loadout, rating: number, rating_change: number,
 * }} Seat
 */

/**
 * @typedef {{
 *   phase: 'waiting' | 'countdown' | 'racing' | 'banner' | 'break' | 'standings' | 'final', number: number, races: number,
 *   hosted: boolean, laps: number, pace: number, time_left: number, drivers: Driver[], standings: Standing[],
 * }} RaceSet
 */

/** @typedef {{back: boolean, ready: boolean, countdown: number}} Driver */
/** @typedef {{seat: number, points: number, time: number, best_lap: number, races: Score[], unearned: boolean}} Standing */
/** @typedef {{place: number, points: number, time: number, estimate: boolean}} Score */

/**
 * @typedef {{
 *   id: number, owner: boolean, green: number, laps: number, length: number, verge: Surface, cars: Entrant[], sections: Section[],
 *   open: boolean, start: number, finish: number, splits: number[], interval: number, engine: boolean, space: Space | null, mesh: string,
 * }} Course
 */

/**
 * @typedef {{
 *   y_up: boolean, left_handed: boolean, unit: number, origin: SpacePoint, line: SpacePoint[], branches: SpacePoint[][], gates: Gate[],
 * }} Space
 */

/** @typedef {{x: number, y: number, z: number, width: number, gap: boolean}} SpacePoint */
/** @typedef {{middle: SpacePoint, left: SpacePoint, right: SpacePoint}} Gate */

/** @typedef {'tarmac' | 'kerb' | 'grass' | 'dirt' | 'sand' | 'snow'} Surface */
/** @typedef {{seat: number, kind: string, length: number, width: number, class: string}} Entrant */

/**
 * @typedef {{
 *   x: number, y: number, heading: number, left: number, right: number, left_wall: number, right_wall: number,
 *   surface: Surface, kerb: number, height: number, bank: number, pit: number, island: number,
 * }} Section
 */

/**
 * @typedef {{
 *   phase: 'waiting' | 'running' | 'paused' | 'held' | 'over', run: number, runs: number, time_left: number,
 *   outcome: 'undecided' | 'won' | 'drawn' | 'abandoned', dial: Dial, lanes: Lane[],
 *   red_light: boolean, pro_tree: number, speed_trap: boolean, gears: number,
 * }} Match
 */

/** @typedef {{idle: number, launch_low: number, launch_high: number, shift_light: number, limiter: number, rise: number, fall: number}} Dial */
/** @typedef {{seat: number, place: number, points: number, out: boolean, slip: Slip | null}} Lane */

/**
 * @typedef {{
 *   place: number, points: number, left: boolean, reaction: number, feet_60: number, feet_330: number, eighth: number,
 *   eighth_speed: number, feet_1000: number, et: number, trap_speed: number, margin: number,
 * }} Slip
 */

/** @typedef {{staging: number, now: number, lights: number[], lanes: StripLane[]}} Strip */
/** @typedef {{rpm: number, gear: number, flags: number, speed: number, distance: number}} StripLane */

export {};
