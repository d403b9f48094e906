// Package racekit is an SDK for racing game backends. It holds no code itself.
//
// The core packages are state machines with no goroutine, clock or I/O, which
// give the same bits on every CPU:
//
//   - sim: vectors, trigonometry, random streams, ticks and the shared errors
//   - sim/mesh: the ground as triangles, with rays and searches
//   - track: laps and open roads, generated, imported or your own
//   - track/roadfile: real roads from GPX, GeoJSON and CSV
//   - track/worldfile: routes and their ground, from JSON, OBJ, glTF and GLB
//   - physics: vehicles and their contacts
//   - race: one race, from the grid to the flag
//   - race/rules: plug-ins on a race, such as zones, pits, fuel and stewards
//   - ai: drivers for a race
//   - drag: drag races, with lag-fair inputs
//   - scoring: points, standings, penalties and leaderboards
//   - scoring/timing: laps, gaps and the classification, from crossings alone
//   - scoring/championship: a season, with tables of drivers and teams
//   - scoring/rating: drivers' skill, from their results
//   - lobby: rooms, matchmaking and reconnects
//   - lobby/raceset, dragmatch, weekend and timeattack: the games that a room can play
//   - resume: restart grids, batch files and checkpoints
//
// The packages under netplay put rooms online, and are optional.
//
// The folder examples has a small program for each mode.
package racekit
