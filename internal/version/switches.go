package version

// Switches are the ways in which a race or a drag match behaves as its version of the rules has it.
// A replay is only inputs, so it verifies only under the behaviour that it was recorded with.
// No other code compares versions of the rules.
type Switches struct {
	// Plugins lets a race have rules of its own.
	Plugins bool
	// RetiredCarsStop places a retired car by where it retired, and not by where it rolls to.
	RetiredCarsStop bool
	// GhostsWait keeps a car a ghost until it is clear of the others.
	GhostsWait bool
	// FlagWithoutLap finishes a car at a crossing of the line that completes no lap.
	FlagWithoutLap bool
	// FinishersPlacedAtOnce gives a finisher its place without waiting for the live order.
	FinishersPlacedAtOnce bool
	// TrackLimits voids a lap that gained by leaving the road.
	TrackLimits bool
	// RunUps moves a car further back when putting it back has not helped.
	RunUps bool
	// OwnerReserve holds an owner to one account of distance for the whole race.
	OwnerReserve bool
	// HitsAlongTrails believes a hit anywhere between two samples of a car's trail.
	HitsAlongTrails bool
	// OwnersHeldToGrip judges how an owner's car turns and brakes, allows for slopes and pushes, and sends an owner a rule's push.
	OwnersHeldToGrip bool
	// DeedsKept has the stewards note the lap of each stop and each penalty served, for a race that is cut short.
	DeedsKept bool
	// NoServingUnderYellow counts no drive-through that a full-course yellow has made free.
	NoServingUnderYellow bool
	// RulesConclude gives rules a last word at the end of every race, and not only of one that is cut short.
	RulesConclude bool
	// EasedLimiter closes the throttle as a car nears a rule's limit, and not only once it is there.
	EasedLimiter bool
	// FuelByWork burns fuel for the throttle that reached the engine, and fuels a car by what it burns when racing.
	FuelByWork bool
	// CautionsStopClocks stops the clocks of checkpoints and eliminations under a full-course yellow or a red flag.
	CautionsStopClocks bool
	// CutsCost gives a time penalty for a gain by leaving the road, unless an accident caused it.
	CutsCost bool
	// WaitsOutPenalties keeps a race going for as long as a finisher's time penalty lasts.
	WaitsOutPenalties bool
	// RunUpsNeedEffort gives a run-up only to a car that has tried to drive on.
	RunUpsNeedEffort bool
	// Proxies lets a race be of cars that an engine simulates.
	Proxies bool
	// Solids lets a race have cars that move in three dimensions.
	Solids bool
	// ZonesFollowLateCars has zones take a long move for driving unless the car was respawned, as when its reports come in a bunch.
	ZonesFollowLateCars bool
	// Statuses marks the results of cars that did not start or are not classified.
	Statuses bool
}

// SwitchesOf returns those of a version of the rules. Zero is the newest.
func SwitchesOf(rules int) Switches {
	two := OrNewest(rules) >= Two
	three := OrNewest(rules) >= Three
	return Switches{
		Plugins:               two,
		RetiredCarsStop:       two,
		GhostsWait:            two,
		FlagWithoutLap:        two,
		FinishersPlacedAtOnce: two,
		TrackLimits:           two,
		RunUps:                two,
		OwnerReserve:          two,
		HitsAlongTrails:       two,
		OwnersHeldToGrip:      three,
		DeedsKept:             three,
		NoServingUnderYellow:  three,
		RulesConclude:         three,
		EasedLimiter:          three,
		FuelByWork:            three,
		CautionsStopClocks:    three,
		Solids:                three,
		Proxies:               three,
		ZonesFollowLateCars:   three,
		Statuses:              three,
		CutsCost:              three,
		WaitsOutPenalties:     three,
		RunUpsNeedEffort:      three,
	}
}
