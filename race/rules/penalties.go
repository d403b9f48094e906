package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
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

// verbs begin the commands that concern one car.
var verbs = [...]string{"penalize", "pardon", "delete", "restore", "call", "uncall"}

// Command implements [race.Rule].
func (s *stewardsRule) Command(t *race.Tower, from int, data string) error {
	if from != race.NoCar {
		return check.Invalid("only the server instructs the stewards")
	}
	before := slices.Clone(s.State.Cars)
	if carried, err := takeCarry(t, from, data, s.State.Cars, (*docket).validate); carried {
		s.applyCarried(t, before)
		return err
	}
	for _, flag := range [...]Flag{Green, Yellow, Red} {
		if data == flag.String() {
			s.State.Course = flag
			t.Tell(race.NoCar, Flagged, data)
			return check.That(t.Phase() != race.Over, "no flag is shown once the race is over")
		}
	}
	words := append(strings.SplitN(data, " ", 4), "", "", "")
	verb := words[0]
	what := words[2]
	reason := cmp.Or(words[3], "race control")
	if !slices.Contains(verbs[:], verb) {
		return check.Invalid("the stewards take %s, yellow, red and green, and not %.20q", strings.Join(verbs[:], ", "), verb)
	}
	number, err := carNumber(t, words[1])
	err = cmp.Or(err, check.Range("the length of the reason", len(reason), 0, 200))
	if err != nil {
		return err
	}
	car := t.Cars()[number]
	switch verb {
	case "penalize":
		err = s.penalize(t, car, what, reason)
	case "pardon":
		err = s.pardon(t, car, what, reason)
	case "delete", "restore":
		err = voidLap(t, car, what, verb == "delete", reason)
	case "call", "uncall":
		s.State.Cars[number].Later.Called = verb == "call"
	}
	s.charge(car)
	return err
}

// voidLap deletes a lap's time, or restores it.
func voidLap(t *race.Tower, car race.Car, text string, void bool, reason string) error {
	lap, err := strconv.Atoi(text)
	if err != nil {
		return check.Invalid("%.20q is not a lap's number", text)
	}
	if void {
		t.Tell(car.Number(), Penalized, fmt.Sprintf("lap %d deleted: %s", lap, reason))
	} else {
		t.Tell(car.Number(), Pardoned, fmt.Sprintf("lap %d restored: %s", lap, reason))
	}
	return car.VoidLap(lap, void)
}

// applyCarried makes the race's results and deadlines follow records that have been carried over.
// A restart may have given a car its penalties already, or an earlier carry may have, and none is charged twice.
func (s *stewardsRule) applyCarried(t *race.Tower, before []docket) {
	for i, car := range t.Cars() {
		if r := &s.State.Cars[i]; before[i].Later.Carried {
			r.Charged = before[i].Charged
		} else if r.Later.Carried {
			r.Charged = min(r.Charged, car.View().Penalty)
		}
		s.resetDeadline(car)
		s.charge(car)
		if s.State.Cars[i].Disqualified {
			car.Penalize(scoring.Penalty{Disqualify: true})
			car.Retire()
		}
	}
}

func (s *stewardsRule) penalize(t *race.Tower, car race.Car, penalty, reason string) error {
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
	return cmp.Or(r.validate(), check.That(ruleOf[*pitsRule](car.Cockpit) != nil, "that penalty needs the rule Pits"))
}

func (s *stewardsRule) pardon(t *race.Tower, car race.Car, penalty, reason string) error {
	r := &s.State.Cars[car.Number()]
	switch penalty {
	case "all":
		r.Record = Record{Deadline: r.Deadline, Flag: r.Flag}
		r.Later.AtEnd = 0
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

func (s *stewardsRule) addTime(t *race.Tower, car race.Car, d time.Duration, reason string) {
	if r := &s.State.Cars[car.Number()]; d > 0 {
		r.Time = min(r.Time+d, race.MaxDuration)
		t.Tell(car.Number(), Penalized, d.String()+": "+reason)
	}
}

func (s *stewardsRule) disqualify(t *race.Tower, car race.Car, reason string) {
	s.State.Cars[car.Number()].Disqualified = true
	car.Penalize(scoring.Penalty{Disqualify: true})
	if t.Phase() != race.Over { // or a pardon would leave it retired
		car.Retire()
	}
	t.Tell(car.Number(), Penalized, disqualify+": "+reason)
}

func (s *stewardsRule) served(t *race.Tower, car race.Car, penalty string) {
	s.resetDeadline(car)
	s.remember(car, penalty)
	t.Tell(car.Number(), Served, penalty)
}

// resetDeadline gives a car its laps to serve the next penalty in. A formation lap is not one of them.
func (s *stewardsRule) resetDeadline(car race.Car) {
	laps := s.Settings.ServeLaps
	if car.Tick() == 0 {
		laps++
	}
	s.State.Cars[car.Number()].Deadline = car.Distance() + float64(float64(laps)*car.Track().Length())
}
