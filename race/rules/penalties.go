package rules

import (
	"cmp"
	"strings"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
)

// The penalties that are not a time.
const (
	driveThrough = "drive-through"
	stopGo       = "stop-go"
	disqualify   = "disqualify"
)

// Command implements [race.Rule].
func (s *Stewards) Command(t *race.Tower, from int, data string) error {
	if from != race.NoCar {
		return check.Invalid("only the server instructs the stewards")
	}
	if carried, err := takeCarry(t, from, data, s.State.Cars, (*docket).validate); carried {
		s.applyCarried(t)
		return err
	}
	for _, flag := range [...]Flag{Green, Yellow, Red} {
		if data == flag.String() {
			s.State.Course = flag
			t.Tell(race.NoCar, Flagged, data)
			return nil
		}
	}
	words := append(strings.SplitN(data, " ", 4), "", "", "")
	verb := words[0]
	penalty := words[2]
	reason := cmp.Or(words[3], "race control")
	if verb != "penalize" && verb != "pardon" {
		return check.Invalid("the stewards take penalize, pardon, yellow, red and green, and not %.20q", verb)
	}
	number, err := carNumber(t, words[1])
	err = cmp.Or(err, check.Range("the length of the reason", len(reason), 0, 200))
	if err != nil {
		return err
	}
	car := t.Cars()[number]
	if verb == "penalize" {
		err = s.penalize(t, car, penalty, reason)
	} else {
		err = s.pardon(t, car, penalty, reason)
	}
	s.charge(car)
	return err
}

// applyCarried makes the race's results and deadlines follow records that have been carried over.
func (s *Stewards) applyCarried(t *race.Tower) {
	for i, car := range t.Cars() {
		s.resetDeadline(car)
		s.charge(car)
		if s.State.Cars[i].Disqualified {
			car.Penalize(scoring.Penalty{Disqualify: true})
			car.Retire()
		}
	}
}

func (s *Stewards) penalize(t *race.Tower, car race.Car, penalty, reason string) error {
	r := &s.State.Cars[car.Number()]
	owed := r.DriveThroughs + r.StopGos
	switch penalty {
	case disqualify:
		s.disqualify(t, car, reason)
		return nil
	case driveThrough:
		r.DriveThroughs++
	case stopGo:
		r.StopGos++
	default:
		d, err := parseTime(penalty)
		s.addTime(t, car, d, reason)
		return err
	}
	if owed == 0 {
		s.resetDeadline(car)
	}
	t.Tell(car.Number(), Penalized, penalty+": "+reason)
	return cmp.Or(r.validate(), check.That(ruleOf[*Pits](car.Cockpit) != nil, "that penalty needs the rule Pits"))
}

func (s *Stewards) pardon(t *race.Tower, car race.Car, penalty, reason string) error {
	r := &s.State.Cars[car.Number()]
	switch penalty {
	case "all":
		r.Record = Record{Deadline: r.Deadline, Flag: r.Flag}
		car.Reinstate()
	case disqualify:
		if !r.Disqualified {
			return check.Invalid("the car is not disqualified")
		}
		r.Disqualified = false
		car.Reinstate()
	case driveThrough:
		r.DriveThroughs--
	case stopGo:
		r.StopGos--
	default:
		d, err := parseTime(penalty)
		if err != nil {
			return err
		}
		r.Time -= d
	}
	t.Tell(car.Number(), Pardoned, penalty+": "+reason)
	return check.That(r.validate() == nil, "the car has no such penalty")
}

func parseTime(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 || d > time.Hour {
		return 0, check.Invalid("%.20q is no penalty: want a time of up to 1h such as 5s, drive-through, stop-go or disqualify", text)
	}
	return d, nil
}

func (s *Stewards) addTime(t *race.Tower, car race.Car, d time.Duration, reason string) {
	if r := &s.State.Cars[car.Number()]; d > 0 {
		r.Time = min(r.Time+d, race.MaxDuration)
		t.Tell(car.Number(), Penalized, d.String()+": "+reason)
	}
}

func (s *Stewards) disqualify(t *race.Tower, car race.Car, reason string) {
	s.State.Cars[car.Number()].Disqualified = true
	car.Penalize(scoring.Penalty{Disqualify: true})
	car.Retire()
	t.Tell(car.Number(), Penalized, disqualify+": "+reason)
}

func (s *Stewards) served(t *race.Tower, car race.Car, penalty string) {
	s.resetDeadline(car)
	t.Tell(car.Number(), Served, penalty)
}

// resetDeadline gives a car its laps to serve the next penalty in. A formation lap is not one of them.
func (s *Stewards) resetDeadline(car race.Car) {
	laps := s.Settings.ServeLaps
	if car.Tick() == 0 {
		laps++
	}
	s.State.Cars[car.Number()].Deadline = car.Distance() + float64(float64(laps)*car.Track().Length())
}
