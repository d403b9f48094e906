// Package raceset is the [lobby.Game] of a set of races. Each race has a countdown
// before it, and a pause for a result banner after it. Between races come a break for an
// advertisement and the standings. The set ends with the final standings.
//
// [Mode] makes a mode of a [Config]. [DefaultConfig] is trucks on the day's tracks,
// and [CircuitConfig] a hosted race in four-wheel cars. Bots fill the field, and take
// over from anyone who drops. [EngineConfig] is for cars that your own engine simulates.
//
// Players send the commands [Drive] or [Report], [Respawn], [Back], [Ready] and
// [Options] through [lobby.Room.Do]. To draw it, take the room's Game as a [*Set].
//
// A game of your own that runs races embeds a [Heat], as a set does, and builds them by
// [Tracks.Load] and [Config.Parts]. To add to a set, embed one from [New].
package raceset
