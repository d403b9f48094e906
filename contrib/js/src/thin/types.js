// The thin client's own types. Times are in ms. Places and speeds are in the track's own axes and units.

/**
 * @import { Board, Course, Refusal, RoomEvent, Rooms, State, Strip } from '../protocol.js'
 * @import * as shared from '../types.js'
 */

/**
 * @typedef {shared.Vec3} Vec3
 * @typedef {shared.Quat} Quat
 * @typedef {shared.Pose} Pose
 * @typedef {shared.Lag} Lag
 */

/**
 * @typedef {object} Options
 * @property {shared.Options['url']} url the hosts to try in turn, which may be relative to the page
 * @property {shared.Options['player']} [player] what the server's authentication asks for: by default, a lasting and secret id. A function is asked before each connection.
 * @property {boolean} [webTransport] false to use only WebSockets
 * @property {Lag} [lag] a simulated network, on top of the real one
 * @property {number} [delay] how far behind its newest pose a car is drawn: 100, from 0 to 400
 * @property {number} [timeout] how long the server may be silent before the client reconnects: 2,000, from 1,000 to 60,000
 * @property {boolean} [gauges] true for the `gauges` of cars that the server simulates. The client then cannot join a room whose cars are an engine's.
 * @property {() => void} [onChange] is called when a view's `link` or `state` has changed
 * @property {(notice: Notice) => void} [onNotice] is given each event, refusal, board and directory from the server
 */

/**
 * One part is not null.
 * @typedef {{event: Event | null, error: Refusal | null, board: Board | null, rooms: Rooms | null}} Notice
 */

/**
 * The protocol's event. Its `car` is that of its seat in the present race, or -1.
 * @typedef {RoomEvent & {car: number}} Event
 */

/**
 * What to draw now. `state` and `course` stay the same objects until they change, and must be left as they are.
 * @typedef {object} View
 * @property {shared.View['link']} link
 * @property {number} roundTrip
 * @property {Refusal | null} error why the link is closed, or the latest try to connect failed
 * @property {State | null} state null until a seat's room has been heard from
 * @property {number} stateAge how long ago the state came, to count its timers down by
 * @property {number} seat or -1 for a spectator
 * @property {string} token for getting the seat back after a reload, or empty
 * @property {Course | null} course null outside a race
 * @property {Race | null} race null outside a race, and until its first poses come
 * @property {number} car the player's, or -1
 * @property {Strip | null} strip null outside a drag match
 * @property {number} stripTime the moment that the player is at on the strip's clock: show the lights by it
 * @property {Uint8Array} custom the view of a studio's own game
 */

/**
 * @typedef {object} Race
 * @property {number} now the race's clock, from before the countdown. Simulate no more time than passes on it.
 * @property {number} tick of the server's newest poses
 * @property {number} countdown left before the green
 * @property {number} clock time since the green
 * @property {number} timeLeft for unfinished cars, or 0
 * @property {number[]} order of the cars, leader first
 * @property {Route | null} route the same object throughout a course. It is null with the option `gauges`.
 * @property {Car[]} cars
 */

/**
 * @typedef {object} Car
 * @property {number} seat
 * @property {Pose} pose where to draw it, unless it is `mine`
 * @property {Uint8Array} payload 32 bytes: what its engine sent with that pose, and then zeros
 * @property {boolean} mine this client is to simulate it: the player's car, or a bot
 * @property {boolean} still it must not move: it has yet to start, it is parked, or the clock has stopped for the server or for players to reconnect
 * @property {number} distance m past the start line, laps included
 * @property {number} lastLap
 * @property {number} bestLap
 * @property {boolean} ghost nothing should collide with it
 * @property {boolean} finished
 * @property {boolean} retired it is out of the race, as after a serious violation
 * @property {boolean} wrongWay
 * @property {boolean} missedGate it must go back, or respawn, before its lap can count
 * @property {boolean} boosting
 * @property {boolean} computer the server's AI is driving it
 * @property {boolean} parked
 * @property {Gauges | null} gauges null without that option
 */

/**
 * `spin` is in rad/s, anticlockwise, and gear -1 is reverse.
 * @typedef {{spin: number, rpm: number, gear: number, canisters: number, offRoad: boolean}} Gauges
 */

/**
 * Where the race goes. The line runs from the start line, and joins it again unless the course is `open`.
 * @typedef {{line: RoutePoint[], branches: RoutePoint[][], gates: {middle: Vec3, left: Vec3, right: Vec3}[]}} Route
 */

/**
 * With `gap`, there is no ground from this point to the next.
 * @typedef {Vec3 & {width: number, gap: boolean}} RoutePoint
 */

/** @typedef {{car: number, pose: Pose}} Placement where the server has put a car */
/** @typedef {{car: number, vel: Vec3}} Push what a rule, such as a boost pad, adds to a car's velocity */
/** @typedef {{car: number, pose: Pose, payload?: Uint8Array}} Report where a car is, with up to 32 bytes of the game's own */

export {};
