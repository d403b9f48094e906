package race

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Setup describes a race before its first step. Checkpoints, replays, lap records and
// predicting clients all hold one. To build the race again:
//
//	parts, err := setup.Parts(garage, rulebook) // and set its NewDriver
//	r, err := parts.New(setup.Config)
type Setup struct {
	Config Config // whose Version is never zero
	// Track is nil in a checkpoint's or a lap record's, which keep only TrackHash, and in that of a replay with a [Replay.MissingMesh].
	Track     *track.Track `codec:"-"`
	TrackHash sim.Hash
	Models    []Model   // each once, however many cars share it
	Entrants  []Entrant // by car
	Rules     []Model
}

// Model is what a [Garage] builds a vehicle from, or a [Rulebook] a rule. A vehicle's is in its Spec.
type Model struct {
	Kind, Settings string
	// Secret keeps a rule on the server: no client, replay or hash has any of it. Its Before is not
	// called, and it acts only through [Tower.Command] and [Tower.Tell].
	Secret bool `since:"2"`
}

// Entrant is an [Entry] without its state.
type Entrant struct {
	Name, Class string
	Model       int // an index into the setup's Models
	Human       bool
}

// Garage builds a vehicle from the Kind and Settings of its Spec. Wherever one is
// asked for, nil stands for [physics.Build], which knows racekit's own.
type Garage func(kind, settings string) (physics.Vehicle, error)

// Setup returns the race's description, without its secret rules. It shares only the track with the race.
func (r *Race) Setup() Setup { return r.setup.public() }

func (s Setup) clone() Setup {
	s.Models, s.Entrants, s.Rules = slices.Clone(s.Models), slices.Clone(s.Entrants), slices.Clone(s.Rules)
	return s
}

func modelOf(v physics.Vehicle) Model {
	spec := v.Spec()
	return Model{Kind: spec.Kind, Settings: spec.Settings}
}

func (s *Setup) enter(name, class string, model Model, human bool) {
	index := slices.Index(s.Models, model)
	if index < 0 {
		index, s.Models = len(s.Models), append(s.Models, model)
	}
	s.Entrants = append(s.Entrants, Entrant{Name: name, Class: class, Model: index, Human: human})
}

// Validate reports the first part that no race could have had. If the rules are
// those of a later release, the error matches [sim.ErrVersion].
func (s Setup) Validate() error {
	err := cmp.Or(version.Runs(s.Config.Version), s.Config.Validate(), check.First("race: Setup",
		check.That(s.Config.Version != 0, "its Config has no Version"),
		check.Range("the number of Entrants", len(s.Entrants), 1, MaxCars),
		check.Range("the number of Rules", len(s.Rules), 0, maxRules),
	))
	for i := 0; i < len(s.Rules) && err == nil; i++ {
		kind := s.Rules[i].Kind
		err = check.First("race: Setup",
			check.Range("the length of a rule's Kind", len(kind), 1, maxRuleName),
			check.That(!slices.ContainsFunc(s.Rules[:i], func(m Model) bool { return m.Kind == kind }), fmt.Sprintf("two rules have the Kind %.64q", kind)),
		)
	}
	for _, e := range s.Entrants {
		err = cmp.Or(err, check.First("race: Setup", check.Range("an entrant's Model", e.Model, 0, len(s.Models)-1)))
	}
	return err
}

// entries returns a new vehicle for each entrant.
func (s Setup) entries(garage Garage) ([]Entry, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	entries := make([]Entry, len(s.Entrants))
	for car, e := range s.Entrants {
		vehicle, err := garage.build(s.Models[e.Model])
		if err != nil {
			return nil, fmt.Errorf("race: building car %d: %w", car, err)
		}
		entries[car] = Entry{Name: e.Name, Class: e.Class, Vehicle: vehicle, Human: e.Human}
	}
	return entries, nil
}

func (g Garage) build(m Model) (physics.Vehicle, error) {
	if g == nil {
		g = physics.Build
	}
	vehicle, err := g(m.Kind, m.Settings)
	if err == nil && (vehicle == nil || modelOf(vehicle) != m) {
		err = fmt.Errorf("%w: the Garage built another vehicle than it was asked for", sim.ErrMismatch)
	}
	return vehicle, err
}

// checkStored is [Setup.Validate] for one that has been read.
func (s *Setup) checkStored() error {
	if err := version.Runs(s.Config.Version); err != nil {
		return fmt.Errorf("race: %w", err)
	}
	return codec.Corrupt(s.Validate())
}
