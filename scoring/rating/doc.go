// Package rating estimates drivers' skill from the results of their races. It needs no lobby: any game that
// can fill in a [scoring.Result] can use it.
//
// [Rate] turns a [Match] into a [Change] for each player. It is pure, and gives the same bits on every CPU.
// A [Ladder] does the same in a [Store], exactly once for each match, and keeps the ratings as boards.
//
// A [System] is the arithmetic, and [Default] is racekit's. Rate applies these rules around any System:
//
//   - A driver is compared only with those of the same class.
//   - A driver who quits is behind everybody who stayed, and never gains.
//   - A cheat is behind everybody, and never gains. The rest are rated as if the cheat had not been there.
//   - An abandoned match changes only the ratings of those who quit or cheated.
//   - AI drivers lift nobody more than 200 above the strongest of them.
package rating
