package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
)

// payer is a Results hook, which fails while it is jammed.
type payer struct {
	jammed  atomic.Bool
	paid    atomic.Int32
	mu      sync.Mutex
	offered map[string]lobby.Result
}

func (p *payer) take(_ context.Context, result lobby.Result) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.offered == nil {
		p.offered = map[string]lobby.Result{}
	}
	p.offered[result.Match] = result
	if p.jammed.Load() {
		return errors.New("the bank is shut")
	}
	p.paid.Add(1)
	return nil
}

func (p *payer) offers() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.offered))
}

// hook gives a host the payer, and sets of one short race.
func (p *payer) hook(c *host.Config) {
	set := raceset.DefaultConfig()
	set.Races, set.Race.Countdown, set.Race.TimeLimit, set.Banner, set.Break, set.Standings = 1, 0, time.Second, 0, 0, 0
	c.Lobby.Modes[0], c.Results = raceset.Mode("rally", set), p.take
}

// owe has a player finish a set in a listed room, and returns once the jammed payer has refused its result.
func (p *peer) owe(bank *payer) (*guest, host.Summary) {
	bank.jammed.Store(true)
	p.rig.Cleanup(func() { bank.jammed.Store(false) })
	c, room := p.openRoom()
	require.NoError(p.rig, c.Command(wire.Command{Kind: wire.CommandStart}))
	p.rig.await("a result", func() bool { return len(bank.offers()) == 1 })
	return &guest{Client: c, rig: p.rig}, room
}

func TestARoomThatClosesOwingAResultIsHiddenUntilAnotherHostDeliversIt(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	var first, second payer
	a, b := r.start(first.hook), r.start(second.hook)
	ann, room := a.owe(&first)
	require.NoError(t, ann.Command(wire.Command{Kind: wire.CommandAgain}))
	r.await("the room to reopen", func() bool { return ann.view().State.Phase == "waiting" })
	b.awaitListing(room.Code)
	require.NoError(t, b.host.CloseRoom(ctx, room.ID))
	b.awaitListing()
	b.awaitRooms(0)
	for _, p := range []*peer{a, b} {
		assert.ErrorIs(t, p.host.Kick(ctx, room.ID, 0), wire.ErrNoRoom)
	}
	require.NotEmpty(t, b.checkpoints(room.ID))

	a.cable.cut(true)
	r.await("the room to end", func() bool {
		l, _, _ := fetch[lease](ctx, b.directory, roomKey+room.ID)
		return l.Ended
	})
	assert.EqualValues(t, 1, second.paid.Load())
	first.mu.Lock()
	defer first.mu.Unlock()
	assert.Equal(t, first.offered, second.offered)
	assert.Empty(t, b.checkpoints(room.ID))
}

func TestALateDeliveryForALostRoomSparesTheCopyThatItsHostHasAdopted(t *testing.T) {
	r, ctx := newRig(t, ""), t.Context()
	r.isolation = r.lease
	var bank payer
	a := r.start(bank.hook)
	ann, room := a.owe(&bank)
	token := ann.view().Token
	a.cable.cut(true)
	require.ErrorIs(t, a.host.CloseRoom(ctx, room.ID), wire.ErrUnavailable) // as it is never saved
	a.awaitLog("room lost")
	a.cable.cut(false)
	a.awaitLog("room restored")

	bank.jammed.Store(false)
	r.await("both copies to deliver", func() bool { return bank.paid.Load() == 2 })
	assert.Len(t, bank.offers(), 1)
	assert.Never(t, func() bool { return !a.runs(room.ID) }, r.lease, 10*time.Millisecond)
	assert.Equal(t, "finished", r.join(a.config.URL, wire.Join{Way: wire.JoinToken, Token: token}).view().State.Phase)
}
