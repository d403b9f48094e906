// Package digest has what is known everywhere of the hashes that name meshes and tracks.
package digest

import "strings"

// A store of tracks keeps each thing under one of these, followed by its hash.
const (
	MeshKey  = "mesh/"
	TrackKey = "track/"
)

// Valid reports whether text is a SHA-256 in lower-case hexadecimal, and so is safe in a path or a URL.
func Valid(text string) bool { return len(text) == 64 && strings.Trim(text, "0123456789abcdef") == "" }

// IsKey reports whether a key is one that a store of tracks uses.
func IsKey(key string) bool {
	kind, hash, _ := strings.Cut(key, "/")
	return (kind+"/" == MeshKey || kind+"/" == TrackKey) && Valid(hash)
}
