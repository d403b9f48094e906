// Package matching is how waiting rooms are matched by skill. A [Queue] finds a newcomer the nearest room, and
// [Plan] says which rooms should become one. A lobby, a host's shards and a cluster's hosts all go by it.
package matching
