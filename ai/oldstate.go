package ai

// upgrade converts a state that the first release saved. Of a driver's settings that state has
// only the skill, so the others are those of the driver that is being restored.
func (s *circuitState) upgrade(restored *circuitState) {
	if s.Random != 0 {
		return
	}
	s.Aggression = restored.Aggression
	s.Consistency = restored.Consistency
	s.Adapt = restored.Adapt
	s.Random = restored.Random
}
