package replica_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
)

// seatedReplica returns a replica that has been given a seat, and then some messages in JSON.
func seatedReplica(t *testing.T, messages ...string) *replica.Replica {
	r := must(replica.New(replica.DefaultConfig("here")))
	require.NoError(t, r.Join(wire.Join{Way: wire.JoinQuick}))
	r.Advance(0)
	r.Opened(0, "", false)
	r.Receive(0, []byte(`{"seated":{"token":"t"}}`))
	for _, message := range messages {
		r.Receive(0, []byte(message))
	}
	return r
}

// inCourse returns a replica that has been sent a course and one frame of it.
func inCourse(t *testing.T, course *wireform.Course) *replica.Replica {
	r := seatedReplica(t, `{"state":{"phase":"playing","set":{"phase":"racing"}}}`)
	r.Receive(0, must((&wire.Message{Course: course}).Append(nil, wire.Msgpack)))
	r.Receive(0, fmt.Appendf(nil, `{"frame":{"course":%d,"tick":30,"cars":[{}%s]}}`, course.ID, strings.Repeat(",{}", len(course.Cars)-1)))
	return r
}

func TestAReplicaIgnoresMessagesAndFieldsThatItDoesNotKnow(t *testing.T) {
	r := seatedReplica(t, `{"later":{}}`, `{"state":{"phase":"waiting","later":1}}`)
	r.Receive(0, must(msgpack.Marshal(append(make([]any, 40), []any{"later"}))))
	var v replica.View
	r.View(&v)
	assert.Equal(t, replica.Good, v.Link)
	assert.Equal(t, &wire.State{Phase: "waiting"}, v.State)
	assert.Empty(t, r.Notices(nil))
}

func TestAReplicaReadsACourseWhosePhysicsHasGainedAField(t *testing.T) {
	g := newRace(t, ring(200, 3))
	ann, _ := g.pair(20 * time.Millisecond)
	course := *ann.view.Course
	course.Physics = append([]byte{course.Physics[0] + 1}, course.Physics[1:]...) // the size of its array
	course.Physics = append(course.Physics, 7)
	r := inCourse(t, &course)
	var v replica.View
	r.View(&v)
	require.NoError(t, v.Err)
	require.NotNil(t, v.Track)
	assert.Equal(t, ann.view.Track.Hash(), v.Track.Hash())
}

func TestAReplicaThatCannotReadTheSetupPlaysFromFrames(t *testing.T) {
	g := newRace(t, ring(200, 3))
	ann, _ := g.pair(20 * time.Millisecond)
	var physics []msgpack.RawMessage
	require.NoError(t, msgpack.Unmarshal(ann.view.Course.Physics, &physics))
	course := *ann.view.Course
	course.Physics = must(msgpack.Marshal([]any{physics[0], nil, "a setup of another kind"}))
	r := inCourse(t, &course)
	r.Advance(time.Second / 10)
	var v replica.View
	r.View(&v)
	require.NoError(t, v.Err)
	assert.ErrorContains(t, v.PredictErr, "the race's setup")
	assert.Len(t, v.Race.Cars, len(course.Cars))
	drove := false
	for task := r.Next(); task.Kind != replica.Idle; task = r.Next() {
		var request wire.Request
		drove = drove || request.Decode(task.Data) == nil && request.Drive != nil
	}
	assert.True(t, drove)

	course.Owner = true
	inCourse(t, &course).View(&v)
	assert.ErrorIs(t, v.Err, wire.ErrVersion, "an owner has to simulate its car")
}

func TestAReplicaSaysOnceThatItCannotPlayARoom(t *testing.T) {
	for name, messages := range map[string][]string{
		"a race":       {`{"state":{"phase":"playing","set":{}}}`, `{"course":{"physics":"wQ=="}}`, `{"course":{"physics":"wQ=="}}`},
		"a drag match": {`{"state":{"phase":"playing","match":{"physics":"wQ=="}}}`, `{"strip":{}}`, `{"strip":{}}`},
	} {
		r := seatedReplica(t, messages...)
		var v replica.View
		r.View(&v)
		require.ErrorIs(t, v.Err, wire.ErrVersion, name)
		assert.ErrorContains(t, v.Err, "this client cannot play the room", name)
		notices := r.Notices(nil)
		require.Len(t, notices, 1, name)
		assert.Equal(t, v.Err, notices[0].Error, name)

		require.NoError(t, r.Send(wire.Request{Command: &wire.Command{Kind: wire.CommandLeave}}))
		r.View(&v)
		assert.NoError(t, v.Err, "it is free to join another room")
	}
}

func TestAReplicaThatIsRefusedItsVersionStopsWithTheServersReason(t *testing.T) {
	r := seatedReplica(t, `{"error":{"code":"version","text":"update the client","fatal":true}}`)
	assert.ErrorIs(t, r.Err(), wire.ErrVersion)
	assert.ErrorContains(t, r.Err(), "update the client")
}
