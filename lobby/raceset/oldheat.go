package raceset

// This file converts a heat that was saved before version 3 of a room's format. Those releases counted
// the ticks for which each player was there and away, and ranked a result with no lap.

// upgradeDriving reads those ticks as parts of a lap, which keeps each player's share: a usual
// lap takes about as many ticks as it has parts. Call it once the race, if any, is restored.
func (h *Heat) upgradeDriving() {
	t := &h.state
	if t.Counting != byTicks || len(t.Drivers) == 0 {
		return
	}
	t.Counting, t.Converted = racesOnly, true
	if h.race == nil {
		return
	}
	if h.race.Config().ByBestLap {
		t.Counting = everySession
	}
	h.countFromHere()
}
