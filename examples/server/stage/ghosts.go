package stage

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

const (
	poseInterval = 100 * time.Millisecond
	keptGhosts   = 64
)

// ghost is a run for a client with no physics.
type ghost struct {
	Name   string  `json:"name"`
	Time   int64   `json:"time"`
	Splits []int64 `json:"splits"`
	Step   int64   `json:"step"` // ms between poses, from the green
	// Poses are x, y, heading, distance past the start line, height, pitch and roll, in metres and radians.
	Poses [][7]float64 `json:"poses"`

	packed []byte // the same run, for a Go client
}

// ghostCache spares simulating a run for each player who races it. It makes one ghost at a time.
type ghostCache struct {
	mu   sync.Mutex
	kept map[ghostKey]ghost
}

type ghostKey struct {
	board, player string
	time          time.Duration
}

func (c *ghostCache) get(key ghostKey, build func() (ghost, error)) (ghost, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if g, found := c.kept[key]; found {
		return g, nil
	}
	g, err := build()
	if err != nil {
		return g, err
	}
	if c.kept == nil || len(c.kept) >= keptGhosts {
		c.kept = map[ghostKey]ghost{}
	}
	c.kept[key] = g
	return g, nil
}

// entry returns the one that a request's "rank" stands for: a number, "own", or if it has none the record.
func (s *service) entry(r *http.Request, course *timeattack.Course) (scoring.Placing, error) {
	asked := cmp.Or(r.URL.Query().Get("rank"), "1")
	if asked == "own" {
		return s.boards.Rank(r.Context(), course.Key(), r.Header.Get(playerHeader))
	}
	rank, err := strconv.Atoi(asked)
	if err != nil || rank < 1 {
		return scoring.Placing{}, fmt.Errorf(`%w: the rank must be "own", or a number from 1`, sim.ErrInvalid)
	}
	page, err := s.boards.Page(r.Context(), course.Key(), rank-1, 1)
	if err != nil {
		return scoring.Placing{}, err
	}
	if len(page) == 0 {
		return scoring.Placing{}, fmt.Errorf("nobody has rank %d: %w", rank, scoring.ErrNoEntry)
	}
	return page[0], nil
}

// ghostOf returns the one that a request asks for. No route gives a run's inputs.
func (s *service) ghostOf(r *http.Request, course *timeattack.Course) (ghost, error) {
	entry, err := s.entry(r, course)
	if err != nil {
		return ghost{}, err
	}
	g, err := s.ghosts.get(ghostKey{course.Key(), entry.Player, entry.Time}, func() (ghost, error) {
		run, err := s.referee.Best(r.Context(), course, entry.Player)
		if err != nil {
			return ghost{}, err
		}
		return sample(run, course), nil
	})
	g.Name = entry.Name
	return g, err
}

func (s *service) serveGhost(w http.ResponseWriter, r *http.Request, course *timeattack.Course) error {
	g, err := s.ghostOf(r, course)
	if err != nil {
		return err
	}
	return answer(w, g)
}

func (s *service) servePackedGhost(w http.ResponseWriter, r *http.Request, course *timeattack.Course) error {
	g, err := s.ghostOf(r, course)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(g.packed) // fails only if the reader has gone
	return nil
}

func sample(run *timeattack.Ghost, course *timeattack.Course) ghost {
	g := ghost{Time: run.Time.Milliseconds(), Splits: milliseconds(run.Splits), Step: poseInterval.Milliseconds(), packed: run.Replay}
	spot := course.Track().GridSlot(0)
	for at := time.Duration(0); at < run.Time+poseInterval; at += poseInterval {
		pose := run.Pose(at)
		spot = course.Track().Locate(pose.Pos.Plan(), spot)
		nose := pose.Rot.Rotate(sim.Vec3{X: 1})
		sky := pose.Rot.Unrotate(sim.Vec3{Z: 1})
		pitch, roll := math.Atan2(nose.Z, nose.Plan().Len()), math.Atan2(sky.Y, sky.Z)
		row := [...]float64{pose.Pos.X, pose.Pos.Y, nose.Plan().Angle(), spot.Distance, pose.Pos.Z, pitch, roll}
		for i, number := range row {
			row[i] = math.Round(100*number) / 100
		}
		g.Poses = append(g.Poses, row)
	}
	return g
}
