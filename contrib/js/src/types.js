// The client's own types. Times are in ms, and all else is in SI units. X is east and Y north.

/** @import { Course, Notice, Refusal, State, Strip } from './protocol.js' */

/**
 * @typedef {object} Options
 * @property {string | URL | (string | URL)[]} url the hosts to try in turn, which may be relative to the page
 * @property {Wasm} [wasm] by default the package's own, which has racekit's vehicles and rules
 * @property {string | (() => string | Promise<string>)} [player] what the server's authentication asks for: by default, a lasting and secret id. A function is asked before each connection.
 * @property {boolean} [webTransport] false to use only WebSockets
 * @property {Lag} [lag] a simulated network, on top of the real one
 * @property {boolean} [predictAll] false to predict only the player's car
 * @property {number} [delay] how far in the past the cars that are not predicted are drawn: 100, from 0 to 400
 * @property {number} [timeout] how long the server may be silent before the client reconnects: 2,000, from 1,000 to 60,000
 * @property {FetchMesh} [fetchMesh] gets the file of a track's mesh, in place of a download from the url
 * @property {() => void} [onChange] is called when a view's `link` or `state` has changed
 * @property {(notice: Notice) => void} [onNotice] is given each event, refusal, board and directory from the server
 */

/**
 * Where the WebAssembly is, or its bytes, or a module that several clients share. In Node it may be a file's path.
 * @typedef {string | URL | Response | BufferSource | WebAssembly.Module} Wasm
 */

/** @typedef {(url: string, hash: string, signal: AbortSignal) => Promise<ArrayBuffer | Uint8Array>} FetchMesh */

/**
 * @typedef {object} Mesh
 * @property {Float32Array} positions x, y and z of each triangle's corners, in the track's own axes. Draw both sides.
 * @property {Uint8Array} surfaces for each triangle: 0 tarmac, 1 kerb, 2 grass, 3 dirt, 4 sand or 5 snow
 * @property {Uint8Array} resets for each triangle, 1 if touching it respawns the car
 */

/** @typedef {'websocket' | 'webtransport'} Transport */

/**
 * @typedef {object} Lag
 * @property {number} [roundTrip] up to 1,000, half of it each way
 * @property {number} [jitter] up to this much more each way, at most 250
 * @property {number} [loss] the chance, up to 0.5, that a datagram is lost, or that any other message is late and holds up the rest
 */

/**
 * What to draw now. `state` and `course` stay the same objects until they change, and must be left as they are.
 * @typedef {object} View
 * @property {'connecting' | 'good' | 'slow' | 'closed'} link
 * @property {number} roundTrip
 * @property {Refusal | null} error why the link is closed, or the latest try to connect failed, or this client cannot play its room
 * @property {State | null} state null until a seat's room has been heard from
 * @property {number} stateAge how long ago the state came, to count its timers down by
 * @property {number} seat or -1 for a spectator
 * @property {string} token for getting the seat back after a reload, or empty
 * @property {Course | null} course null outside a race
 * @property {Race | null} race null outside a race
 * @property {number} car the player's, or -1
 * @property {boolean} predicted every car is in the present, and not only the player's
 * @property {Refusal | null} predictError why the race is not predicted, if the WebAssembly cannot read its settings, or lacks one of its vehicles or rules, or the track's mesh
 * @property {number} ahead how far the present is past the race's tick: draw each predicted car this much further along its velocity
 * @property {boolean[]} away by car, whose player is not connected
 * @property {number} correction how far the server's last word moved the player's car
 * @property {number} mismatches how often the client's race has gone otherwise than the server's
 * @property {Strip | null} strip null outside a drag match
 * @property {Dash | null} dash the player's own lane, ahead of the strip
 * @property {Uint8Array} custom the view of a studio's own game
 */

/**
 * @typedef {object} Race
 * @property {'countdown' | 'formation' | 'racing' | 'over'} phase
 * @property {number} tick
 * @property {number} countdown left before the green
 * @property {number} clock race time
 * @property {number} timeLeft for unfinished cars, or 0
 * @property {number[]} order of the cars, leader first
 * @property {Car[]} cars
 */

/**
 * @typedef {object} Car
 * @property {string} name the player's own text: never treat it as markup
 * @property {string} class
 * @property {'computer' | 'manual' | 'parked' | 'remote'} control
 * @property {number} handover
 * @property {Body} body
 * @property {Pose} pose for a renderer, in the track's own axes and units
 * @property {Gauges} gauges
 * @property {Input} input as driven in the last step
 * @property {Spot} spot
 * @property {number} place from 1
 * @property {number} classPlace
 * @property {number} laps completed
 * @property {number} distance past the start line, laps included
 * @property {number} lastLap
 * @property {number} bestLap
 * @property {number} respawns
 * @property {boolean} ghost
 * @property {boolean} wrongWay
 * @property {boolean} finished
 * @property {boolean} retired
 * @property {boolean} offRoad
 * @property {boolean} solid it moves in three dimensions, so draw it by its pose
 * @property {number} penalty
 * @property {number} elapsed its own race time, which is negative before its start and stops at its finish
 * @property {number} lapStart the race time at which its lap began, while the race is predicted
 * @property {boolean} void the lap that it is on has gained by leaving the road
 * @property {number} age always 0, as the pose is already that of the picture
 * @property {Uint8Array} payload the 32 bytes that its engine sent with the pose, if an engine simulates it
 * @property {boolean} missedGate it must go back to one
 */

/** @typedef {{x: number, y: number}} Vec2 */
/** @typedef {{x: number, y: number, z: number}} Vec3 */
/** @typedef {{x: number, y: number, z: number, w: number}} Quat */
/** @typedef {{pos: Vec3, rot: Quat, vel: Vec3}} Pose */

/**
 * `facing` is a unit vector out of the nose, and `spin` is anticlockwise.
 * @typedef {{pos: Vec2, facing: Vec2, vel: Vec2, spin: number, knock: Vec2}} Body
 */

/**
 * `speed` is along the facing, and gear -1 is reverse.
 * @typedef {{
 *   speed: number, rpm: number, gear: number, wheelsDown: number, wheelspin: number,
 *   canisters: number, boosting: boolean, height: number, pitch: number, roll: number,
 * }} Gauges
 */

/**
 * `distance` is round the lap, and `offset` is to the left of the centre line.
 * @typedef {{distance: number, offset: number, segment: number}} Spot
 */

/**
 * A place on the track, and the unit vector along the road there.
 * @typedef {{pos: Vec2, direction: Vec2, height: number}} Point
 */

/**
 * Every number is a whole one.
 * @typedef {object} Input
 * @property {number} steer -127 (left) to 127
 * @property {number} throttle -127 (reverse) to 127
 * @property {number} brake 0 to 127
 * @property {number} handbrake 0 to 127
 * @property {boolean} nitro fires as it turns true
 * @property {number} buttons a bit for each of 16 that a game may use
 */

/**
 * @typedef {object} Assists
 * @property {number} steerRate 1/s at which the steering eases towards the keys, or 0 for at once
 * @property {boolean} limitSteering allows no more lock than the tyres can use
 * @property {boolean} stability lifts and counter-steers in a slide
 * @property {boolean} brakeReverses makes the brake reverse a car that has stopped
 */

/**
 * @typedef {object} RaceEvent
 * @property {'green' | 'lap' | 'finished' | 'order' | 'contact' | 'respawned' | 'wrong way' | 'right way' | 'ended' | 'shoved' | 'ruled' | 'split' | 'started' | 'cut' | 'violated' | 'missed gate' | 'pushed'} kind later releases may add more
 * @property {number} car or -1
 * @property {number} time
 * @property {number} lap
 * @property {number} lapTime
 * @property {Hit} hit of a contact
 * @property {Shove} shove
 * @property {boolean} void the lap gained by leaving the road, and is no best lap
 * @property {number} split its index
 * @property {string} name of a rule's event
 * @property {string} data
 * @property {boolean} private it is for this player alone
 * @property {number} cost the time that a cut has added to the car's penalty
 * @property {Violation} violation
 * @property {number} gate the index of one that was missed
 * @property {Vec3} push
 */

/** @typedef {{offence: string, serious: boolean, amount: number, time: number}} Violation */
/** @typedef {{a: number, b: number, point: Vec2, speed: number, impulse: Vec2}} Hit */
/** @typedef {{car: number, vel: Vec2, until: number}} Shove */

/**
 * A rule's exported fields. One that embeds rules.Base has `settings` and `state`: cast them to your own types.
 * @typedef {Record<string, unknown>} Rule
 */

/** @typedef {'throttle down' | 'throttle up' | 'shift' | 'nitrous'} Action */

/**
 * A drag racer's tree and instruments. `now` and `lights` are since staging, and `lights` is all 0 until the first amber.
 * @typedef {{
 *   now: number, lights: Lights, ambers: number, green: boolean,
 *   throttle: boolean, rpm: number, limiterRPM: number, launchLow: number, launchHigh: number, revRise: number,
 *   left: boolean, done: boolean, bogging: boolean, spinning: boolean, gear: number, shifting: boolean, shiftLight: boolean,
 *   nitrousReady: boolean, nitrousLeft: number, speed: number, distance: number,
 *   gears: number, redLight: boolean, foul: boolean, proTree: number,
 * }} Dash
 */

/** @typedef {{ambers: number[], green: number}} Lights */

export {};
