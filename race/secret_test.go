package race_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
)

// dealer is a secret rule. Now and then, and when it is asked, it tells a car of a card, and may have the stewards spin it.
type dealer struct {
	rules.Base[string, string]
	spins bool
}

func newDealer(spins bool) *dealer {
	return &dealer{rules.Base[string, string]{Kind: "dealer", Secret: true, Settings: "hush: settings", State: "hush: state"}, spins}
}

func (d *dealer) After(t *race.Tower) {
	if t.Tick()%25 == 0 {
		_ = d.Command(t, 0, "")
	}
}

func (d *dealer) Command(t *race.Tower, car int, data string) error {
	d.State += data
	t.Tell(car, "hush: name", "hush: data")
	if d.spins {
		t.Command("stewards", "spin")
	}
	return nil
}

func TestNothingOfASecretRuleIsFedOrReplayed(t *testing.T) {
	r := mixed(t, sprint(3), 2, false, newDealer(true), newStewards())
	require.NoError(t, r.Record())
	f := mirror(t, r)
	var events []race.Event
	for range 60 {
		events = r.Step(events)
		require.NoError(t, r.Command("dealer", 1, "hush: command"))
		// The steps are not in whole bytes, so they are held to what a mirror without the rule can obey.
		assert.NotContains(t, kinds(must(f.Follow(r.AppendSteps(nil), nil))), race.Ruled)
		assert.NotContains(t, string(must(r.AppendState(nil))), "hush")
	}
	assert.Equal(t, []race.Model{newStewards().Model()}, r.Setup().Rules)
	assert.Equal(t, 59+2, f.Race().Rules()[0].(*stewards).State, "its commands come through")
	assert.True(t, slices.ContainsFunc(events, func(e race.Event) bool { return e.Private && e.Car == 1 && e.Data == "hush: data" }))

	replay := must(r.Replay())
	stored := string(must(replay.AppendBinary(nil)))
	assert.NotContains(t, stored, "hush")
	assert.NotContains(t, stored, "dealer")
	playback := must(replay.With(stewardsBook).Play(nil))
	require.NoError(t, playback.Seek(replay.Ticks()))
	var played race.View
	playback.View(&played)
	assert.Equal(t, view(r), played)
}

func TestASecretRuleIsInNoHashButIsInACheckpoint(t *testing.T) {
	plain, r := mixed(t, sprint(3), 2, false), mixed(t, sprint(3), 2, false, newDealer(false))
	step(plain, 30)
	step(r, 30)
	require.NoError(t, r.Command("dealer", 1, ", and more"))
	assert.Equal(t, plain.Hash(), r.Hash())

	again := newDealer(false)
	restored := mixed(t, sprint(3), 2, false, again)
	require.NoError(t, restored.UnmarshalBinary(save(t, r)))
	assert.Equal(t, "hush: state, and more", again.State)
	told := restored.Step(nil)
	assert.NotEmpty(t, told)
	assert.Equal(t, r.Step(nil), told)
}

func TestASecretRuleActsOnlyThroughCommands(t *testing.T) {
	secret := func() *script {
		s := new(script).named("script")
		s.Secret = true
		return s
	}
	misuses := map[string]func(*script, *race.Tower, race.Car){
		"a command to itself":       func(_ *script, t *race.Tower, _ race.Car) { t.Command("script", "") },
		"a command to no rule":      func(_ *script, t *race.Tower, _ race.Car) { t.Command("nobody", "") },
		"a command that is refused": func(_ *script, t *race.Tower, _ race.Car) { t.Command("stewards", "refused") },
	}
	for name, deed := range deeds {
		if name != "state" && name != "tell" {
			misuses[name] = deed
		}
	}
	for name, misuse := range misuses {
		s := secret()
		s.before = func(*race.Tower) { t.Error("Before was called") }
		s.after = func(tower *race.Tower) { misuse(s, tower, tower.Cars()[0]) }
		r := mixed(t, sprint(3), 2, false, s, newStewards())
		step(r, 1)
		assert.ErrorIs(t, r.Err(), race.ErrRule, name)
	}

	g := newScripted(t, 1)
	assert.ErrorContains(t, g.try(func(tower *race.Tower) { tower.Command("script", "") }), "only a secret rule")
}
