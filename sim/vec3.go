package sim

import "math"

// Vec3 is a point or a direction in space. X and Y are as in a [Vec2], and Z is up.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// AddScaled returns v + k times w.
func (v Vec3) AddScaled(w Vec3, k float64) Vec3 {
	return Vec3{v.X + float64(w.X*k), v.Y + float64(w.Y*k), v.Z + float64(w.Z*k)}
}

// Lerp returns the point a share t of the way from v to w.
func (v Vec3) Lerp(w Vec3, t float64) Vec3 { return v.AddScaled(w.Sub(v), t) }

// Dot returns the scalar product.
func (v Vec3) Dot(w Vec3) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Cross returns the vector product: X crossed with Y is Z.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{float64(v.Y*w.Z) - float64(v.Z*w.Y), float64(v.Z*w.X) - float64(v.X*w.Z), float64(v.X*w.Y) - float64(v.Y*w.X)}
}

// Len returns the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v at length 1. The zero vector gives the X axis, so that the result is always a direction.
func (v Vec3) Unit() Vec3 {
	length := v.Len()
	if length == 0 {
		return Vec3{X: 1}
	}
	return v.Scale(1 / length)
}

// Plan returns v as it is seen from above.
func (v Vec3) Plan() Vec2 { return Vec2{v.X, v.Y} }
