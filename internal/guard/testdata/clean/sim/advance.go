package sim

func Advance(position, speed, dt float64) float64 {
	return position + float64(speed*dt)
}
