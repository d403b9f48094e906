package guides_test

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring/timing"
)

var entrants = []struct {
	name, class string
	pace        time.Duration
}{{"Ann", "GT3", 60 * time.Second}, {"Bo", "GT3", 63 * time.Second}, {"Cy", "GT4", 68 * time.Second}}

func newSession() *timing.Session {
	config := timing.DefaultConfig()
	config.Duration = 15 * time.Minute
	config.MinLap = 45 * time.Second // less than any real lap
	session := must(timing.New(config))
	for _, car := range entrants {
		check(session.Add(car.name, car.class))
	}
	return session
}

// driveLaps stands in for your engine. Each car laps at its own pace, from one time on the race's clock to another.
func driveLaps(session *timing.Session, from, to time.Duration) {
	for _, car := range entrants {
		for at := from + car.pace; at <= to; at += car.pace {
			check(session.Cross(car.name, timing.Line, at))
		}
	}
}

func Example_timing() {
	session := newSession()
	driveLaps(session, 0, 10*time.Minute+30*time.Second)

	for _, car := range session.Standings() {
		fmt.Println(car.Place, car.Name, car.Class, "laps:", car.Laps, "best:", car.BestLap)
	}

	saved := must(session.AppendBinary(nil))

	// The server is lost, and another starts.
	restored := new(timing.Session)
	check(restored.UnmarshalBinary(saved))

	field, clock, err := restored.Field(10) // as the leader completed lap 10
	check(err)
	grid := must(resume.ByClass{}.Grid(field))
	for _, slot := range grid {
		fmt.Println(slot.Name, "is given", slot.Laps, "laps")
	}

	resumed := newSession()
	for _, slot := range grid {
		check(resumed.Credit(slot.Name, slot.Laps+1, clock)) // the formation lap adds one
	}

	driveLaps(resumed, clock, 17*time.Minute)
	check(resumed.End(17 * time.Minute))
	for _, result := range resumed.Results() {
		fmt.Println(result.Place, result.Name, result.Laps, result.Time)
	}
	// Output:
	// 1 Ann GT3 laps: 10 best: 1m0s
	// 2 Bo GT3 laps: 10 best: 1m3s
	// 3 Cy GT4 laps: 9 best: 1m8s
	// Ann is given 9 laps
	// Bo is given 9 laps
	// Cy is given 8 laps
	// 1 Ann 15 15m0s
	// 2 Bo 15 15m15s
	// 3 Cy 14 15m40s
}
