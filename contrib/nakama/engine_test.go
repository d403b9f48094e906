package nakama_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

func TestAMatchPassesPosesOnAndRefusesAClientWithNoEngine(t *testing.T) {
	road := must(track.DefaultTiles().Generate(1))
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", wire.Join{Way: wire.JoinQuick, Mode: "engine"}))
		join := func(user string, poses bool) *client {
			c, refusal := m.attempt(user, nil)
			require.Empty(t, refusal)
			c.enter()
			c.send(wire.Request{Hello: &wire.Hello{Version: wire.Version, Poses: poses}})
			c.send(wire.Request{Join: &wire.Join{}})
			m.play(func() bool { return c.state != nil || c.refusals != nil })
			return c
		}
		ann, bob := join("ann", true), join("bob", true)
		assert.Equal(t, []string{"version"}, join("cy", false).refusals)
		ann.do(wire.CommandStart)
		m.play(func() bool { return ann.poses != nil && ann.poses.Tick() > 10 }, ann, bob)
		require.Len(t, ann.course.Cars, 2)

		car := slices.IndexFunc(ann.course.Cars, func(e wireform.Entrant) bool { return e.Seat == ann.seat })
		record := slices.Collect(ann.poses.Records())[car]
		record.Pose.Pos[2] += 30
		record.Age, record.Payload = 0, []byte("lights")
		ann.send(wire.Request{Poses: wireform.NewPoses(nil, ann.course.ID, ann.poses.Tick(), 0).Add(&record)})
		m.play(after(200*time.Millisecond), ann, bob)
		seen := slices.Collect(bob.poses.Records())[car]
		assert.Equal(t, record.Pose.Pos, seen.Pose.Pos)
		assert.Equal(t, record.Payload, seen.Payload)
	}, raceset.Mode("engine", raceset.EngineConfig(physics.DefaultProxyConfig(), road)))
}
