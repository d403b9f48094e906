// Package race runs one race: the grid, the countdown, laps, the order and the finish.
//
// Build a [Race] from a [Config], a track and an [Entry] for each car. Then, 60
// times a second, pass on people's inputs, call [Race.Step], and read its events
// or a [View]. There is no clock, goroutine or I/O in here, and a step allocates
// nothing, so a race runs as well inside a game server as in a test.
//
// Each car is under one [Control] at a time: a [Driver], such as those of package
// ai, or a person. A car can change hands at any tick.
//
// Cars that are each a [physics.Solid] race in three dimensions, on the track's mesh and through its gates.
// A car that a studio's own engine simulates is entered as a proxy, from [physics.NewProxy], and moved by [Race.Report].
//
// A race is its state, its commands and its step. It has package world move the cars. Its other parts are under
// internal: progress keeps laps and the classification, limits prices cuts, referee judges owners' reports,
// and inputlog is the form of both a [Replay] and the steps that a [Mirror] is sent.
//
// The same settings, inputs and commands give the same [Race.Hash] on every CPU,
// and a race saved with [Race.AppendBinary] continues bit for bit.
package race
