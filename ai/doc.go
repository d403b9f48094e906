// Package ai has drivers for package race. They have no scripted times and no
// physics of their own: 60 times a second each looks at the road and the cars
// around it, and gives an input that a person could.
//
// [Rally] drives trucks on tile tracks, to a [Profile] that a studio can tune.
// [Roster] names the drivers who fill a rally field, each with its [Level].
//
// [Circuit] drives any vehicle along a [Line], which is planned once for a track
// in the [Club] or the [Pro] style. A [CircuitConfig] gives it a skill and a temper,
// and finds the skill for a lap time. [NewCrew] makes a driver's pit stops.
// On a route the line finds the road from the track's mesh, with its leaps, loops and branches.
//
// A driver belongs to one car in one race. Its randomness comes from a seed and
// a seat number, so a race repeats exactly.
package ai
