package timing_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring/timing"
)

// A race of three minutes. The flag falls when the leader next crosses the line.
func Example() {
	config := timing.DefaultConfig()
	config.Duration = 3 * time.Minute
	session, err := timing.New(config)
	if err != nil {
		log.Fatal(err)
	}
	for _, car := range []struct {
		name, class string
		seconds     []time.Duration
	}{
		{"7", "GT3", []time.Duration{66, 128, 190, 275}},
		{"12", "GT3", []time.Duration{65, 129, 192}},
		{"88", "GT4", []time.Duration{98, 193}},
	} {
		if err := session.Add(car.name, car.class); err != nil {
			log.Fatal(err)
		}
		for _, at := range car.seconds {
			if err := session.Cross(car.name, timing.Line, at*time.Second); err != nil {
				log.Fatal(err)
			}
		}
	}
	for _, car := range session.Standings() {
		fmt.Println(car.Place, car.Name, car.Class, car.ClassPlace, car.Laps, car.Time, car.BestLap, car.Gap.Laps, car.Status)
	}
	// Output:
	// 1 7 GT3 1 3 3m10s 1m2s 0 finished
	// 2 12 GT3 2 3 3m12s 1m3s 0 finished
	// 3 88 GT4 1 2 3m13s 1m35s 1 finished
}

// A game with its own physics gets its restart grid from the timing.
func ExampleSession_Field() {
	session, err := timing.New(timing.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	for name, pace := range map[string]time.Duration{"Ann": 60 * time.Second, "Bo": 63 * time.Second, "Cy": 68 * time.Second} {
		err = errors.Join(err, session.Add(name, "GT"))
		for at := pace; at <= 10*time.Minute; at += pace {
			err = errors.Join(err, session.Cross(name, timing.Line, at))
		}
	}
	field, clock, fieldErr := session.Field(10)
	grid, gridErr := resume.ByClass{}.Grid(field)
	if err := errors.Join(err, fieldErr, gridErr); err != nil {
		log.Fatal(err)
	}
	for _, slot := range grid {
		fmt.Println(slot.Name, slot.Laps, clock)
	}
	// Output:
	// Ann 9 10m0s
	// Cy 8 10m0s
	// Bo 9 10m0s
}
