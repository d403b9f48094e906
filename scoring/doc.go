// Package scoring turns race results into points, standings and the next grid.
// It needs no other part of racekit: any game that can fill in a [Result] can
// use it.
//
// [Standings] ranks a series under a [Config]: a points [System] such as a
// [Table], a [TieBreak], and how many results count. [ClassStandings] does so
// for each class, and [Rank] for a series with sprints, bonuses or deductions.
// [Grid] gives the next race's starting order. [Penalize] applies time
// penalties, place penalties and disqualifications to one race.
//
// [Boards] are leaderboards by any key, with replays, over a [KeyedStore] such as those of the
// subpackages memstore and boltstore. A [Board] is a view of them with one board for each day.
// Package rating keeps drivers' skill in the same stores.
//
// Every other function is pure: it keeps no state and leaves its arguments alone. To
// correct a race, amend its results and work out the standings again.
//
// A series may have 1,000 races and 4,096 drivers, and a race may last 1,000
// hours. Anything beyond that is refused.
package scoring
