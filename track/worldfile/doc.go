// Package worldfile reads a track in three dimensions from JSON.
//
//	{"up": "y", "mesh": "track.obj",
//	 "line": [[0, 0, 0, 12], [0, 0, 200, 12], [80, 6, 200, 10], [80, 0, 0, 12]],
//	 "branches": [[[0, 0, 120, 6], [80, 3, 100, 6]]],
//	 "surfaces": {"lava.png": "reset"}}
//
// A point is x, y, z and a width. A file gives the same track, to the bit, on every CPU.
package worldfile
