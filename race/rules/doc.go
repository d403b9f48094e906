// Package rules has plug-ins for a race, and [Base] to write your own on.
//
//   - [Zones] are patches of road that boost, slow or make slippery, and give an event when a car enters.
//   - [NewElimination] retires the last car at intervals, until one is left.
//   - [Checkpoints] give each car a clock that runs down, and gates that add to it.
//   - [Pits], [Fuel], [Tyres], [Stewards] and [NewSession] are what a race weekend needs.
//
// Give them to [race.Parts], and a [Book] to whatever builds a race again: a replay, a restored
// room or a client. These rules use nothing that a rule of your own cannot.
package rules
