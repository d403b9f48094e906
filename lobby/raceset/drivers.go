package raceset

import (
	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Assignment is what a driver is needed for.
type Assignment struct {
	Track *track.Track
	Spec  physics.Spec
	Level ai.Level
	Pace  float64 // as the host chose, or as suits the players' skill, or 1
	Seed  uint64  // of this race
	Seat  int
}

// botFor returns a room's nth bot. A rookie meets the same names as anyone, but all are easy.
func botFor(kind lobby.Kind, n int) ai.Character {
	bot := ai.Roster(n)
	if kind == lobby.Rookie {
		bot.Level = ai.Easy
	}
	return bot
}

// The skills of a hard AI at its least pace and at its full pace. People are rated against these, so their
// ratings settle where the AI is as quick as they are. A newcomer's 1500 is between easy and medium in a truck.
const slowestSkill, quickestSkill = 900, 2100

// matchSkill has the AI drive the car at a skill, or as near to it as it can. A person's cover keeps its level, so that dropping gains nothing.
func (d *driver) matchSkill(skill int) {
	d.Skill = int16(min(max(skill, slowestSkill), quickestSkill))
	if d.Occupant == lobby.Bot {
		d.Level = ai.Hard
	}
}

// pace returns that of the driver's AI, given the one that was chosen for the set.
func (d *driver) pace(chosen float64) float64 {
	if d.Skill == 0 {
		return chosen
	}
	share := float64(float64(d.Skill-slowestSkill) / (quickestSkill - slowestSkill))
	return sim.Lerp(minPace, 1, sim.Clamp(share, 0, 1))
}

func rallyDriver(a Assignment) (race.Driver, error) {
	profile := a.Level.Profile()
	if limit := float64(a.Pace * a.Spec.TopSpeed); a.Pace < 1 && (profile.SpeedLimit == 0 || limit < profile.SpeedLimit) {
		profile.SpeedLimit = limit
	}
	return ai.NewRally(profile, a.Seed, a.Seat)
}

// CircuitDrivers returns a NewDriver for a [Config], whose drivers are of a style and share each track's line.
func CircuitDrivers(style ai.Style) func(Assignment) (race.Driver, error) {
	lines := newLines(style)
	return func(a Assignment) (race.Driver, error) {
		line, err := lines.get(a.Track, a.Spec)
		if err != nil {
			return nil, err
		}
		// Each level has a third of the range of skill.
		random := sim.NewRand(a.Seed, "circuit skill", a.Seat)
		skill := sim.Lerp(style.LeastSkill, 1, (float64(a.Level)+random.Float64())/3)
		return ai.NewCircuit(line, float64(skill*a.Pace))
	}
}
