// Package mesh is the ground as triangles: what a car in three dimensions drives on and runs into.
//
// A [Mesh] never changes, so any number of races and goroutines can share it. [New] builds one from
// triangles in racekit's axes, in metres with Z up, however dirty they are. Package worldfile reads
// them from OBJ and glTF files, and every track.Track made of waypoints can give its own.
//
// A vehicle asks about the ground through its own [Probe]: [Probe.WheelRay] for each wheel, and [Probe.Near]
// for its hull. Both sides of a triangle are solid. No query allocates, and each gives the same bits on every CPU.
package mesh
