package workshop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// proofTime is the longest that the server spends on the AI's lap.
	proofTime = 30 * time.Second
	// The AI has as long as the lap takes at crawl, in m/s, and retryTime for its run-ups.
	crawl, retryTime = 5, 5 * time.Minute
)

// prove has the AI drive one lap alone. A respawn never takes a car forwards, so one that finishes has driven all of it.
func prove(ctx context.Context, set raceset.Config, road *track.Track) error {
	r, err := newProof(set, road)
	if errors.Is(err, sim.ErrInvalid) {
		return refusal("the track does not suit this game: %s", check.Cause(err))
	} else if err != nil {
		return fmt.Errorf("workshop: %w", err)
	}
	var (
		view     race.View
		events   []race.Event
		furthest race.CarView
	)
	deadline := time.Now().Add(proofTime)
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
		r.View(&view)
		if car := &view.Cars[0]; r.Tick() == 1 || car.Distance > furthest.Distance {
			furthest = *car
		}
		switch {
		case r.Err() != nil:
			return errors.New("workshop: " + r.Err().Error())
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Now().After(deadline):
			return refusal("the track takes the server too long to simulate: after %v the AI had come to %s", proofTime, where(road, &furthest))
		}
	}
	switch car := &view.Cars[0]; {
	case car.Finished:
		return nil
	case car.Respawns == 0 && !car.Retired:
		return refusal("the AI cannot finish in %v: it comes only to %s", r.Config().TimeLimit, where(road, &furthest))
	default:
		return refusal("the AI cannot finish: in %d tries it never gets past %s", car.Respawns+1, where(road, &furthest))
	}
}

func newProof(set raceset.Config, road *track.Track) (*race.Race, error) {
	parts, err := set.Parts(road, []lobby.Seat{{Name: "prover", Occupant: lobby.Bot}}, 0, func(int) raceset.Assignment {
		return raceset.Assignment{Level: ai.Hard, Pace: 1}
	})
	if err != nil {
		return nil, err
	}
	config := race.DefaultConfig()
	config.Countdown, config.Laps = 0, 1
	config.Version = set.Race.Version
	config.TimeLimit = time.Duration(road.Length()/crawl)*time.Second + retryTime
	return parts.New(config)
}

// where names a car's place as the track's author knows it: along the route, and in the file's own axes.
func where(road *track.Track, car *race.CarView) string {
	p := road.Axes().Out(road.Pose(car.Spot)).Pos
	place := fmt.Sprintf("%.0f m of %.0f m from the start", max(car.Distance, 0), road.Length())
	if branch := road.Branch(car.Spot); branch > 0 {
		place += fmt.Sprintf(", on branch %d", branch)
	}
	return fmt.Sprintf("%s, at [%.1f, %.1f, %.1f]", place, p.X, p.Y, p.Z)
}
