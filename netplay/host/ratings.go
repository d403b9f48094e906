package host

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
	"github.com/racekit-go/racekit/sim"
)

const (
	// usualSkillRange is that of a rated mode that has none.
	usualSkillRange = 50
	// skillTime is the longest that a player waits for a rating before being matched without it.
	skillTime = time.Second
)

func (c Config) validateRatings() error {
	for _, mode := range slices.Sorted(maps.Keys(c.Ratings)) {
		if !slices.ContainsFunc(c.Lobby.Modes, func(m lobby.Mode) bool { return m.Name == mode }) {
			return check.Invalid("Ratings has a ladder for %q, which is no mode", mode)
		}
		if ladder := c.Ratings[mode]; ladder.Store == nil || ladder.Key == "" {
			return check.Invalid("the ladder for %q in Ratings needs a Store and a Key", mode)
		}
	}
	return nil
}

// matchedModes returns the modes, with each that is rated matched by skill.
func (c Config) matchedModes() []lobby.Mode {
	modes := slices.Clone(c.Lobby.Modes)
	for i := range modes {
		if _, rated := c.Ratings[modes[i].Name]; rated {
			modes[i].SkillRange = cmp.Or(modes[i].SkillRange, usualSkillRange)
		}
	}
	return modes
}

// withSkills gives players their ratings as their Skill, if the mode is rated. If the store is down, people must still be
// able to race, so each keeps the Skill that they had or gets a newcomer's.
func (h *Host) withSkills(ctx context.Context, mode string, players ...lobby.Player) []lobby.Player {
	ladder, rated := h.config.Ratings[mode]
	if !rated || len(players) > race.MaxCars { // which no room would seat
		return players
	}
	players = slices.Clone(players)
	var reads sync.WaitGroup
	for i := range players {
		reads.Go(func() { players[i].Skill = h.skillOf(ctx, mode, ladder, players[i]) })
	}
	reads.Wait()
	return players
}

func (h *Host) skillOf(ctx context.Context, mode string, ladder rating.Ladder, p lobby.Player) int {
	now := time.Now()
	known := rating.Rating{Value: float64(p.Skill)}
	if p.Skill == 0 {
		system := cmp.Or(ladder.System, rating.Default())
		_ = check.Try(func() { known = system.Current(rating.Rating{}, now) }) // a panic comes again from the ladder
	}
	if p.ID != "" && len(p.ID) <= scoring.MaxPlayerBytes {
		stored, err := guard(ctx, h, "the ratings of "+mode, skillTime, func(ctx context.Context) (rating.Rating, error) {
			return ladder.Rating(ctx, p.ID, now)
		})
		if err == nil {
			known = stored
		} else {
			h.tally.storeErrors.Add(1)
			h.config.Logger.Error("a player is matched without a rating", "mode", mode, "player", p.ID, "error", err)
		}
	}
	return int(math.Round(sim.Clamp(known.Value, -matching.MaxSkill, matching.MaxSkill)))
}

// unrated is a match on its way to a ladder.
type unrated struct {
	rating.Match
	ladder  rating.Ladder
	room    *room
	players []ladderPlayer
	done    chan struct{} // closed once it has been recorded
}

type ladderPlayer struct{ key, id string }

// backlog has each player's unrated matches. A rating depends on the order of matches, so they are
// recorded in the order in which they ended, however they come to be tried after an outage or a crash.
type backlog struct {
	mu      sync.Mutex
	matches map[ladderPlayer][]*unrated
}

func (b *backlog) add(m *unrated) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range m.players {
		b.matches[p] = append(b.matches[p], m)
	}
}

func (b *backlog) remove(m *unrated) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range m.players {
		b.matches[p] = slices.DeleteFunc(b.matches[p], func(other *unrated) bool { return other == m })
		if len(b.matches[p]) == 0 {
			delete(b.matches, p)
		}
	}
}

// before returns the matches of a match's players that ended before it.
func (b *backlog) before(m *unrated) (earlier []*unrated) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range m.players {
		for _, other := range b.matches[p] {
			if other.At.Before(m.At) {
				earlier = append(earlier, other)
			}
		}
	}
	return earlier
}

// packRating returns the parcel that takes a result to its mode's ladder, or nil if it is not rated. The shard must be locked.
func (h *Host) packRating(r *room, result *lobby.Result) *parcel {
	ladder, rated := h.config.Ratings[result.Mode]
	if !rated || !result.Rated {
		return nil
	}
	m := &unrated{Match: result.Rating(), ladder: ladder, room: r, done: make(chan struct{})}
	for id := range m.Names {
		m.players = append(m.players, ladderPlayer{ladder.Key, id})
	}
	if len(m.players) == 0 {
		return nil
	}
	h.backlog.add(m)
	r.unrated.Store(m)
	return &parcel{
		courier: h.couriers.ratings[result.Mode], queue: result.Match,
		hook: func(ctx context.Context) error { return h.rate(ctx, m) },
		after: func() {
			h.backlog.remove(m)
			close(m.done)
		},
	}
}

var errOutOfTurn = errors.New("host: an earlier match of one of its players has yet to be rated")

// rate records a match and has its room show the changes, or reports that the ladder will never take it.
func (h *Host) rate(ctx context.Context, m *unrated) error {
	if err := await(ctx, h.ready); err != nil { // as an earlier match may be in a room that has yet to be restored
		return err
	}
	for _, earlier := range h.backlog.before(m) {
		select {
		case <-earlier.done:
		case <-earlier.room.outgoing.evicted:
		case <-time.After(skillTime):
			return errOutOfTurn
		}
	}
	changes, err := m.ladder.Record(ctx, m.Match)
	switch {
	case err == nil:
		m.room.outgoing.show(changes)
	case errors.Is(err, sim.ErrCorrupt): // it is tried until the entry is mended, and must hold up no other match meanwhile
		h.backlog.remove(m)
	case errors.Is(err, sim.ErrInvalid):
		h.config.Logger.Error("result cannot be rated", "match", m.ID, "error", err)
		h.tally.failures.Add(1)
		return nil
	}
	return err
}

// awaitRating gives the match that the client has just finished a moment to be rated.
func (st *stay) awaitRating(ctx context.Context) {
	if st.entered == nil {
		return
	}
	if m := st.entered.unrated.Load(); m != nil {
		ctx, cancel := context.WithTimeout(ctx, skillTime)
		defer cancel()
		_ = await(ctx, m.done) // or else the older rating will do
	}
}

// showRatings answers with a mode's ratings: those of the season that the command's day is in, or else everybody's.
func (p *peer) showRatings(c *wire.Command) (question, error) {
	ladder, rated := p.host.config.Ratings[c.Mode]
	if !rated {
		return nil, check.Invalid("mode %.64q has no ratings", c.Mode)
	}
	at := time.Now()
	if c.Day != "" {
		day, err := sim.ParseDay(c.Day)
		if err != nil {
			return nil, err
		}
		at = time.Unix(int64(day)*24*60*60, 0).Add(12 * time.Hour)
	}
	st := p.stay.Load()
	return func(ctx context.Context) error {
		st.awaitRating(ctx)
		board, err := guard(ctx, p.host, "the ratings of "+c.Mode, requestTime, func(ctx context.Context) (*wire.Board, error) {
			return p.readRatings(ctx, ladder, at)
		})
		if err == nil {
			board.Mode = c.Mode
			p.reply(&wire.Message{Board: board})
		}
		return err
	}, nil
}

func (p *peer) readRatings(ctx context.Context, ladder rating.Ladder, at time.Time) (*wire.Board, error) {
	key, season := ladder.Key, ""
	if ladder.Season != nil {
		season = ladder.Season(at.UTC())
	}
	if season != "" {
		key += "/season/" + season
	}
	boards, err := scoring.NewBoards(ladder.Store)
	if err != nil {
		return nil, err
	}
	top, err := boards.Page(ctx, key, 0, topShown)
	if err != nil {
		return nil, err
	}
	var around []scoring.Placing
	if p.player != "" {
		around, err = boards.Around(ctx, key, p.player, neighboursShown)
	}
	if err != nil && !errors.Is(err, scoring.ErrNoEntry) {
		return nil, err
	}
	return &wire.Board{Season: season, Top: p.placings(top), Around: p.placings(around)}, nil
}
