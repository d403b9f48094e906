package replica

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	keptMeshes                = 4
	firstRefetch, lastRefetch = 250 * time.Millisecond, 15 * time.Second
)

var errNoMesh = errors.New("the track's mesh has not been fetched yet")

// meshes are those that a replica has been given, and its tries at getting the next.
type meshes struct {
	kept []*mesh.Mesh // the latest last

	asked     string // the hash of the one that it last asked for
	waiting   bool   // for the answer
	due, wait time.Duration
}

func (m *meshes) find(hash string) *mesh.Mesh {
	if i := slices.IndexFunc(m.kept, func(kept *mesh.Mesh) bool { return kept.Hash() == hash }); i >= 0 {
		return m.kept[i]
	}
	return nil
}

// fetchMesh asks for the one that the race lacks, if that is due. It asks for one at a time.
func (r *Replica) fetchMesh() {
	m := &r.meshes
	if r.race == nil || r.race.lacks == "" || m.waiting || r.link.phase != open {
		return
	}
	if m.asked != r.race.lacks {
		m.asked, m.due, m.wait = r.race.lacks, r.now, firstRefetch
	}
	if r.now >= m.due {
		m.waiting = true
		r.tasks = append(r.tasks, Task{Kind: Fetch, URL: meshURL(r.link.url, m.asked)})
	}
}

// meshURL returns where a server has a mesh: at the address of its socket, but over HTTP.
func meshURL(socket, hash string) string {
	url, _, _ := strings.Cut(socket, "#")
	if strings.HasPrefix(url, "ws:") || strings.HasPrefix(url, "wss:") {
		url = "http" + url[len("ws"):]
	}
	if strings.Contains(url, "?") {
		return url + "&mesh=" + hash
	}
	return url + "?mesh=" + hash
}

// Fetched answers a [Fetch] task with what [mesh.Open] made of the download, or with the reason that there is none.
// The replica checks the mesh's hash, and keeps its last four. After a failure it asks again, and the race is drawn from the server's frames.
func (r *Replica) Fetched(now time.Duration, ground *mesh.Mesh, failure error) {
	defer r.contain()
	r.now = max(r.now, now)
	m := &r.meshes
	if !m.waiting {
		return
	}
	m.waiting = false
	if failure == nil && (ground == nil || ground.Hash() != m.asked) {
		failure = fmt.Errorf("%w: another mesh came than the one with the hash %s", sim.ErrMismatch, m.asked)
	}
	wanted := r.race != nil && r.race.lacks == m.asked
	if failure != nil {
		m.due, m.wait = r.now+m.wait, min(2*m.wait, lastRefetch)
		if wanted && r.race.predictor != nil {
			r.race.predictErr = fmt.Errorf("fetching the track's mesh: %w", failure)
		}
		return
	}
	m.kept = appendRecent(m.kept, ground, keptMeshes)
	r.link.stalled = true
	if wanted {
		r.race.takeMesh()
	}
}
