package physics

import "time"

// RacerCar returns a rear-drive racing car with 400 kW at the wheels.
func RacerCar() CarConfig {
	return CarConfig{
		Mass: 1200, Length: 4, Width: 1.8, CentreHeight: 0.36, DragArea: 0.7,
		Front:       Axle{Offset: 1.4, Track: 1.6, Travel: 0.14, Stiffness: 62_000, Damping: 4200, Grip: 1.6},
		Rear:        Axle{Offset: -1.2, Track: 1.6, Travel: 0.14, Stiffness: 62_000, Damping: 4500, Grip: 1.6},
		WheelRadius: 0.33, SteerAngle: 0.6, Understeer: 0.12,
		Torque: 900, MaxRPM: 6800, Gears: []float64{5.5, 4.1, 3.2, 2.55, 2.1},
		ShiftAt: 0.85, ShiftTime: 200 * time.Millisecond,
		Brakes: 16, AntiLock: true, Tyre: DefaultTyreCurve(),
	}
}

// GTCar returns a racing car with wings, a slipstream and paddles.
func GTCar() CarConfig {
	c := RacerCar()
	c.Mass = 1300
	c.Length = 4.6
	c.Width = 2
	c.CentreHeight = 0.34
	c.DragArea = 1.15
	c.LiftArea = 2.8
	c.Tow = 0.45
	c.Paddles = true
	c.Front = Axle{Offset: 1.45, Track: 1.7, Travel: 0.14, Stiffness: 95_000, Damping: 5400, Grip: 1.55}
	c.Rear = Axle{Offset: -1.25, Track: 1.7, Travel: 0.14, Stiffness: 100_000, Damping: 5800, Grip: 1.55}
	c.Torque = 680
	c.MaxRPM = 8200
	c.Gears = []float64{8, 6.3, 5.1, 4.3, 3.7, 3.25}
	c.ShiftAt = 0.92
	c.ShiftTime = 60 * time.Millisecond
	c.Brakes = 22
	return c
}

// SportsCar returns a fast rear-drive road car.
func SportsCar() CarConfig {
	c := RacerCar()
	c.Mass = 1450
	c.Length = 4.3
	c.CentreHeight = 0.42
	c.DragArea = 0.65
	c.Front = Axle{Offset: 1.35, Track: 1.58, Travel: 0.18, Stiffness: 48_000, Damping: 4000, Grip: 1.25}
	c.Rear = Axle{Offset: -1.25, Track: 1.58, Travel: 0.18, Stiffness: 46_000, Damping: 4000, Grip: 1.25}
	c.Torque = 650
	c.MaxRPM = 6500
	c.Gears = []float64{6.8, 4.8, 3.6, 2.85, 2.3}
	c.Brakes = 12.5
	return c
}

// FamilyCar returns a soft, slow saloon.
func FamilyCar() CarConfig {
	c := RacerCar()
	c.Mass = 1400
	c.Length = 4.4
	c.CentreHeight = 0.52
	c.WheelRadius = 0.31
	c.Front = Axle{Offset: 1.3, Track: 1.55, Travel: 0.24, Stiffness: 32_000, Damping: 3100, Grip: 1.05}
	c.Rear = Axle{Offset: -1.4, Track: 1.55, Travel: 0.24, Stiffness: 28_000, Damping: 2900, Grip: 1.05}
	c.Torque = 300
	c.MaxRPM = 6000
	c.Gears = []float64{9.5, 6.2, 4.4, 3.3, 2.6}
	c.Brakes = 10.5
	return c
}

// OffRoadCar returns a tall four-wheel-drive car on long springs, whose tyres
// lose little in a slide.
func OffRoadCar() CarConfig {
	c := RacerCar()
	c.Mass = 1500
	c.Length = 4.2
	c.Width = 2
	c.CentreHeight = 0.62
	c.DragArea = 1.2
	c.WheelRadius = 0.4
	c.Front = Axle{Offset: 1.35, Track: 1.75, Travel: 0.45, Stiffness: 26_000, Damping: 3200, Grip: 1.1}
	c.Rear = Axle{Offset: -1.35, Track: 1.75, Travel: 0.45, Stiffness: 24_000, Damping: 3200, Grip: 1.1}
	c.Torque = 500
	c.MaxRPM = 6000
	c.Drivetrain = FourWheelDrive
	c.Gears = []float64{11.5, 7.8, 5.7, 4.4, 3.6}
	c.Brakes = 11
	c.Tyre = TyreCurve{PeakRatio: 0.14, PeakAngle: 0.17, Sliding: 0.92, LoadLoss: 0.06}
	return c
}
