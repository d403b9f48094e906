package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/examples/internal/draw"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// filmedTicks bounds the animation to the first ten minutes.
const filmedTicks = 600 * sim.TickRate

// meeting is a race, and what has been seen of it.
type meeting struct {
	race     *race.Race
	view     race.View
	verified bool
	airborne []sim.Tick // by car, with no wheel down
	filming  bool
	flights  []draw.Flight
}

func newMeeting(r *race.Race, filming bool) *meeting {
	m := &meeting{race: r, filming: filming}
	r.View(&m.view)
	m.airborne, m.flights = make([]sim.Tick, len(m.view.Cars)), make([]draw.Flight, len(m.view.Cars))
	return m
}

func (m *meeting) watch(events []race.Event) {
	filming, axes := m.filming && m.race.Phase() != race.Countdown && m.race.Tick() < filmedTicks, m.race.Track().Axes()
	for _, e := range events {
		if filming && e.Kind == race.Respawned { // the view is still that of the step before
			m.flights[e.Car].Mishaps = append(m.flights[e.Car].Mishaps, axes.In(m.view.Cars[e.Car].Pose).Pos)
		}
	}
	m.race.View(&m.view)
	for i := range m.view.Cars {
		car := &m.view.Cars[i]
		if car.Finished || car.Retired {
			continue
		}
		if car.Gauges.WheelsDown == 0 {
			m.airborne[i]++
		}
		if filming && m.view.Tick%sim.Ticks(draw.FrameTime) == 0 {
			m.flights[i].Poses = append(m.flights[i].Poses, axes.In(car.Pose))
		}
	}
}

func (m *meeting) leadersLap() int {
	return min(m.view.Cars[m.view.Order[0]].Laps+1, m.race.Config().Laps)
}

// number returns that of a result's car. Penalties can put the results in another order than the view's.
func (m *meeting) number(r scoring.Result) int {
	return slices.IndexFunc(m.view.Cars, func(car race.CarView) bool { return car.Name == r.Name })
}

type report struct {
	Hash      string   `json:"hash"`
	Length    float64  `json:"length_m"`
	Triangles int      `json:"triangles"`
	Verified  bool     `json:"verified"`
	Results   []result `json:"results"`
}

type result struct {
	Name     string `json:"name"`
	Place    int    `json:"place"`
	Finished bool   `json:"finished"`
	Time     int64  `json:"time_ms"`
	BestLap  int64  `json:"best_lap_ms"`
	Airborne int64  `json:"airborne_ms"`
	Respawns int    `json:"respawns"`
}

func (m *meeting) report() report {
	road := m.race.Track()
	all := report{Hash: m.race.Hash().String(), Length: road.Length(), Triangles: road.Mesh().Len(), Verified: m.verified}
	for _, r := range m.race.Results() {
		car := m.number(r)
		all.Results = append(all.Results, result{
			Name: r.Name, Place: r.Place, Finished: r.Finished, Time: cli.Millis(r.Time), BestLap: cli.Millis(r.BestLap),
			Airborne: cli.Millis(m.airborne[car].Duration()), Respawns: m.view.Cars[car].Respawns,
		})
	}
	return all
}

// outcome returns a car's time and its gap to the winner, or where it was retired.
func (m *meeting) outcome(r, winner scoring.Result) (time, gap string) {
	if car := &m.view.Cars[m.number(r)]; car.Retired {
		return "", fmt.Sprintf("stuck at %.0f m", car.Distance)
	}
	return cli.Clock(r.Time), cli.Gap(r, winner)
}

func (m *meeting) print(app *cli.App) {
	results, road := m.race.Results(), m.race.Track()
	table := cli.NewTable(">", "Driver", ">Grid", ">Time", ">Gap", ">Best lap", ">In the air", ">Respawns")
	for _, r := range results {
		car := m.number(r)
		time, gap := m.outcome(r, results[0])
		table.Row(r.Place, r.Name, car+1, time, gap, cli.Clock(r.BestLap),
			fmt.Sprintf("%.1f s", m.airborne[car].Duration().Seconds()), m.view.Cars[car].Respawns)
	}
	app.Printf("%d × %.0f m, on %d triangles\n%s\n", m.race.Config().Laps, road.Length(), road.Mesh().Len(), table)
	if m.verified {
		app.Printf("The replay verifies. ")
	}
	app.Printf("State hash %s\n", m.race.Hash())
}

func (m *meeting) picture() []byte {
	var flights []draw.Flight
	results := m.race.Results()
	for _, r := range results {
		car := m.number(r)
		flight := m.flights[car]
		time, gap := m.outcome(r, results[0])
		flight.Car = draw.Car{Name: r.Name, Note: cmp.Or(time, gap), Colour: draw.Colour(car)}
		flights = append(flights, flight)
	}
	return draw.World(fmt.Sprintf("%d × %.0f m", m.race.Config().Laps, m.race.Track().Length()), m.race.Track(), flights)
}
