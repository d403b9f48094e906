// Package timeattack is one car against the clock, with verified records and their ghosts.
//
// A [Config] gives each day a [Course]: a track, a car and rules, and the key of the board that they share.
// A run is made in a room of the config's [Mode], or offline in a race from [Course.NewRace].
// Either way a [Referee] simulates it again, refuses a copy of another player's, and puts the time
// that it measured on the board, with a replay. Anybody can then race that run as a [Ghost],
// which has its poses and none of its inputs.
//
// With an [EngineConfig], your own engine simulates the car, and the referee judges the run's poses against your limits.
//
// Verification shows that a time follows from a run's inputs. It cannot show that a person gave
// them, or gave them in real time.
package timeattack
