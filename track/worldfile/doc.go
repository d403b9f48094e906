// Package worldfile reads a track in three dimensions from JSON, with its ground from an OBJ, glTF or GLB file.
//
//	{"up": "y", "mesh": "track.obj",
//	 "line": [[0, 0, 0, 12], [0, 0, 200, 12], [80, 6, 200, 10], [80, 0, 0, 12]],
//	 "branches": [[[0, 0, 120, 6], [80, 3, 100, 6]]],
//	 "surfaces": {"lava.png": "reset"}}
//
// A point is x, y, z and a width. One glTF or GLB file can hold it all instead, with the route as objects whose names begin
// with "route". [Load] reads a whole world, and [Read] its route alone.
//
// A file gives the same track, to the bit, on every CPU.
package worldfile
