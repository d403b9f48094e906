package main

import (
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

const carsInClass = 4

// settings returns the event: fifteen laps for three classes of car.
func settings() (race.Config, *track.Track, []race.Entry, error) {
	config := race.DefaultConfig()
	config.Laps, config.FlagAll, config.FinishWindow, config.TimeLimit = 15, true, 0, time.Hour
	road, err := track.DefaultCircuits().Generate(1)
	if err != nil {
		return config, nil, nil, err
	}
	var entries []race.Entry
	for _, class := range []struct {
		name string
		car  physics.CarConfig
	}{{"Racer", physics.RacerCar()}, {"Sports", physics.SportsCar()}, {"Family", physics.FamilyCar()}} {
		for _, skill := range ai.Pro().Skills(uint64(len(entries)), carsInClass) {
			car, err := physics.NewCar(class.car)
			if err != nil {
				return config, nil, nil, err
			}
			line, err := ai.NewLine(road, car.Spec(), ai.Pro())
			if err != nil {
				return config, nil, nil, err
			}
			driver, err := ai.NewCircuit(line, skill)
			if err != nil {
				return config, nil, nil, err
			}
			entries = append(entries, race.Entry{Name: ai.Roster(len(entries)).Name, Class: class.name, Vehicle: car, Driver: driver})
		}
	}
	return config, road, entries, nil
}
