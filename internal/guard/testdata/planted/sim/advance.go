package sim

func Advance(position, speed, dt float64) float64 {
	return position + speed*dt // want "is summed"
}
