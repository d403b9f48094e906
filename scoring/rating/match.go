package rating

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring"
)

// Limits on a match.
const (
	maxField   = 128
	maxRaces   = 100
	maxPlayers = scoring.MaxPage
)

// A Match is one or more races whose results count together.
type Match struct {
	// ID tells a [Ladder] whether it has already had the match. It is 1 to 256 bytes. [Rate] needs none.
	ID string
	// At is when the match ended. If it is always zero, nobody's absence is noticed.
	At time.Time
	// Races are rated in order. A result's Name is a player's id, or is in AI. Its Class and Place count, and places may
	// have gaps, so leave out any car that is not to be rated.
	//
	// A driver has quit if the result is Retired, NotClassified or DidNotStart, even if the AI took the car to the flag.
	// Give a player who leaves a Retired result in each race that remains. A driver has cheated if the result is
	// Disqualified or has a serious violation. Any other car keeps its place, whether or not it Finished.
	Races [][]scoring.Result
	// AI has the Value of each AI driver, which no result changes.
	AI map[string]float64
	// Abandoned is set if the match was cut short. Only a Retired result or a cheat's then changes a rating.
	Abandoned bool
	// Names has any that a Ladder is to show on its boards, by player id.
	Names map[string]string
}

// A Change is what a match did to one player's rating. Before allows for any absence up to the match.
type Change struct {
	Player        string
	Before, After Rating
}

// Rate returns a Change for each of a match's players, in order of id. It leaves ratings alone, in which a newcomer
// need not be. A race has up to 128 drivers, and one who has no rival keeps the same rating.
func Rate(system System, ratings map[string]Rating, match Match) ([]Change, error) {
	if system == nil {
		return nil, check.First("rating", check.Invalid("the System is nil"))
	}
	players, err := match.players()
	if err != nil {
		return nil, err
	}
	return match.rate(system, players, ratings)
}

// players checks the match, and returns the ids in it that are not the AI's, in order.
func (m Match) players() ([]string, error) {
	if err := check.First("rating: Match",
		check.Range("the number of Races", len(m.Races), 0, maxRaces),
		check.Range("the year of At", m.At.UTC().Year(), 1, 9999),
	); err != nil {
		return nil, err
	}
	people := map[string]bool{}
	for i, race := range m.Races {
		if err := m.checkRace(race); err != nil {
			return nil, fmt.Errorf("rating: race %d: %w", i+1, err)
		}
		for _, r := range race {
			if _, isAI := m.AI[r.Name]; !isAI {
				people[r.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(people)), check.First("rating: Match", check.Range("the number of players", len(people), 0, maxPlayers))
}

func (m Match) checkRace(race []scoring.Result) error {
	if err := check.Range("the number of drivers", len(race), 0, maxField); err != nil {
		return err
	}
	seen := make(map[string]bool, len(race))
	for _, r := range race {
		if err := cmp.Or(
			check.Range("the length of Name", len(r.Name), 1, scoring.MaxPlayerBytes),
			check.That(!seen[r.Name], "the driver has two results"),
			check.That(r.Place >= 1, "Place must count from 1"),
			check.Range("the AI's Value", m.AI[r.Name], -maxValue, maxValue),
		); err != nil {
			return fmt.Errorf("%.40q: %w", r.Name, err)
		}
		seen[r.Name] = true
	}
	return nil
}

func (m Match) rate(system System, players []string, ratings map[string]Rating) (_ []Change, err error) {
	defer check.Contain(&err)
	changes := make([]Change, len(players))
	latest := make(map[string]Rating, len(players))
	for i, player := range players {
		if err := ratings[player].validate("the rating"); err != nil {
			return nil, fmt.Errorf("rating: %.40q: %w", player, err)
		}
		latest[player] = current(system, ratings[player], m.At)
		changes[i] = Change{Player: player, Before: latest[player]}
	}
	for _, race := range m.Races {
		field := m.fieldOf(race, latest)
		for _, d := range field {
			if !d.isAI && (!m.Abandoned || d.conduct != stayed) {
				latest[d.name] = field.after(system, d)
			}
		}
	}
	for i, player := range players {
		changes[i].After = latest[player]
		if err := changes[i].After.validate("the System's rating"); err != nil {
			return nil, fmt.Errorf("rating: %.40q: %w", player, err)
		}
	}
	return changes, nil
}
