package raceset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
)

// Choice is a vehicle that a player can pick, by giving its Name as their loadout's Vehicle.
type Choice struct {
	Name  string
	Class string // that it races in, or empty
	New   func() (physics.Vehicle, error)
}

func (c *Config) validateChoices() error {
	for i, choice := range c.Choices {
		if choice.New == nil || c.indexOf(choice.Name) != i || choice.Name == "" || max(len(choice.Name), len(choice.Class)) > lobby.MaxLabel {
			return check.Invalid("Choices[%d] needs New, a Name of its own, and a Name and a Class of at most %d bytes", i, lobby.MaxLabel)
		}
	}
	return nil
}

func (c *Config) indexOf(name string) int {
	return slices.IndexFunc(c.Choices, func(choice Choice) bool { return choice.Name == name })
}

// choices returns the Choices or, if there are none, NewVehicle as the only one.
func (c *Config) choices() []Choice {
	if len(c.Choices) == 0 {
		return []Choice{{New: c.NewVehicle}}
	}
	return c.Choices
}

// choice falls back on the default, as a vehicle that was picked may have been withdrawn since.
func (c *Config) choice(name string) Choice { return c.choices()[max(c.indexOf(name), 0)] }

func (c Choice) build() (physics.Vehicle, error) {
	if c.New == nil {
		return nil, check.First("raceset", check.Invalid("NewVehicle, or a Choice's New, is nil"))
	}
	vehicle, err := c.New()
	return vehicle, cmp.Or(err, check.First("raceset", check.That(vehicle != nil, "NewVehicle, or a Choice's New, gave nil")))
}

// equip leaves the livery to the player, and takes the class from the vehicle.
func (c *Config) equip(asked lobby.Loadout) (lobby.Loadout, error) {
	if asked.Vehicle != "" && c.indexOf(asked.Vehicle) < 0 {
		return asked, fmt.Errorf("there is no vehicle %q to pick", asked.Vehicle)
	}
	choice := c.choice(asked.Vehicle)
	asked.Vehicle, asked.Class = choice.Name, choice.Class
	return asked, nil
}

func (c *Config) botLoadout(n int) lobby.Loadout {
	choices := c.choices()
	choice := choices[n%len(choices)]
	return lobby.Loadout{Vehicle: choice.Name, Class: choice.Class}
}
