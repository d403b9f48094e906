// Package track describes laps and open roads, and says where a point is on one.
//
// A [Track] is immutable, so any number of races and goroutines can share it.
// Make one from waypoints with [New], or from a seed with a [Generator] such as
// [Tiles], [Circuits], [Stages] or [Stunts]. [Daily] gives the tracks of a date. [ReadCSV]
// reads waypoints from a file, and package roadfile imports real roads.
//
// A place on a track is a [Spot]: a distance round the lap and an offset to the
// left of the centre line. [Track.Locate] finds a car's spot by searching from its
// last spot. That takes a few nanoseconds, and never jumps to another stretch of road,
// even where two stretches cross.
//
// A [Route] is a track in three dimensions, with branches, loops and jumps, whose ground is the studio's own or a [Track.Mesh].
// Package worldfile reads one from files. On any track, [Track.Follow] finds a point in space, and
// [Track.Advance] holds a car to the gates.
package track
