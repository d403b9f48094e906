package rules

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/race"
)

// Base is all of a [race.Rule] that does nothing. Embed it, and write the methods that you need.
// It describes the rule by its settings, S, and saves its state, T.
//
// Both are plain values: booleans, numbers, strings, and structs, arrays, slices and pointers of
// those, with every field exported. They are stored by position, so add a new field at the end.
type Base[S, T any] struct {
	Kind     string // its name in commands and in a [Book]
	Settings S      // fixed once the race is built
	Secret   bool   // see [race.Model]
	State    T
	// CheckState, if it is set, refuses a saved state that does not suit the settings, and State then stays
	// as it was. [race.Restore] may call it before Start.
	CheckState func(saved *T) error

	spare T // whose memory the next restore uses
}

// Model implements [race.Rule]. It panics, which refuses the race, if the settings cannot be stored.
func (b *Base[S, T]) Model() race.Model {
	settings, err := codec.AppendShort(nil, &b.Settings)
	if err != nil {
		panic(fmt.Errorf("rules: the Settings of %q: %w", b.Kind, err))
	}
	return race.Model{Kind: b.Kind, Settings: string(settings), Secret: b.Secret}
}

// AppendBinary implements [race.Rule].
func (b *Base[S, T]) AppendBinary(data []byte) ([]byte, error) { return codec.Append(data, &b.State) }

// UnmarshalBinary implements [race.Rule]. It reuses the memory of earlier states, so
// a slice or a pointer in State must not share memory with the settings or with another.
func (b *Base[S, T]) UnmarshalBinary(data []byte) error {
	err := codec.Refill(data, &b.spare)
	if err == nil && b.CheckState != nil {
		err = codec.Corrupt(b.CheckState(&b.spare))
	}
	if err != nil {
		return err
	}
	b.State, b.spare = b.spare, b.State
	return nil
}

// Start implements [race.Rule].
func (*Base[S, T]) Start(*race.Tower) error { return nil }

// Before implements [race.Rule].
func (*Base[S, T]) Before(*race.Tower) {}

// After implements [race.Rule].
func (*Base[S, T]) After(*race.Tower) {}

// Command implements [race.Rule], and refuses every command.
func (b *Base[S, T]) Command(*race.Tower, int, string) error {
	return check.Invalid("it takes no commands")
}

func (b *Base[S, T]) kind() string { return b.Kind }

func (b *Base[S, T]) configure(settings string) error {
	return codec.Decode([]byte(settings), &b.Settings)
}

// Based is a rule that embeds a [Base].
type Based interface {
	race.Rule
	kind() string
	configure(settings string) error
}

// Book returns a rulebook of this package's rules and your own. Each function returns a new rule of
// one kind. The book then gives it the settings that it is asked for, so check those in Start.
func Book(own ...func() Based) race.Rulebook {
	makers := slices.Concat(own, []func() Based{
		func() Based { return NewZones() },
		func() Based { return NewElimination(0) },
		func() Based { return NewCheckpoints(0) },
		func() Based { return NewPits(PitConfig{}) },
		func() Based { return NewFuel(FuelConfig{}) },
		func() Based { return NewTyres(TyreConfig{}) },
		func() Based { return NewStewards(StewardConfig{}) },
		NewSession,
	})
	return func(m race.Model) (race.Rule, error) {
		for _, maker := range makers {
			if rule := maker(); rule.kind() == m.Kind {
				return rule, rule.configure(m.Settings)
			}
		}
		return nil, check.First("rules", check.Invalid("the Book has no rule %.64q", m.Kind))
	}
}
