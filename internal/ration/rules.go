package ration

import "time"

// A player may send RuleCommandBurst commands to a race's rules at once, and then one each RuleCommandInterval.
// A room holds its players to this, and time attack the runs that are made offline.
const (
	RuleCommandBurst    = 20
	RuleCommandInterval = 100 * time.Millisecond
)
