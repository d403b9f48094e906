package sim

import "math"

// Vec2 is a point or a direction in plan view. A unit Vec2 also serves as a
// rotation, which spares the simulation nearly all trigonometry.
type Vec2 struct{ X, Y float64 }

// Direction returns the unit vector at an angle, in radians.
func Direction(angle float64) Vec2 {
	sin, cos := SinCos(angle)
	return Vec2{cos, sin}
}

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Scale returns v times k.
func (v Vec2) Scale(k float64) Vec2 { return Vec2{float64(v.X * k), float64(v.Y * k)} }

// AddScaled returns v + k times w.
func (v Vec2) AddScaled(w Vec2, k float64) Vec2 {
	return Vec2{v.X + float64(w.X*k), v.Y + float64(w.Y*k)}
}

// Lerp returns the point a share t of the way from v to w.
func (v Vec2) Lerp(w Vec2, t float64) Vec2 { return Vec2{Lerp(v.X, w.X, t), Lerp(v.Y, w.Y, t)} }

// Dot returns the scalar product.
func (v Vec2) Dot(w Vec2) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// Cross returns the signed area that v and w span: positive when w points to
// the left of v.
func (v Vec2) Cross(w Vec2) float64 { return float64(v.X*w.Y) - float64(v.Y*w.X) }

// Len returns the length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v at length 1. The zero vector gives the X axis, so that the
// result is always a direction.
func (v Vec2) Unit() Vec2 {
	length := v.Len()
	if length == 0 {
		return Vec2{X: 1}
	}
	return v.Scale(1 / length)
}

// Left returns v turned a quarter anticlockwise.
func (v Vec2) Left() Vec2 { return Vec2{-v.Y, v.X} }

// Rotate takes v from the frame whose X axis is the unit vector axis into the
// world.
func (v Vec2) Rotate(axis Vec2) Vec2 {
	return Vec2{float64(v.X*axis.X) - float64(v.Y*axis.Y), float64(v.X*axis.Y) + float64(v.Y*axis.X)}
}

// Unrotate is the inverse of Rotate: X is along axis and Y to the left of it.
func (v Vec2) Unrotate(axis Vec2) Vec2 { return Vec2{axis.Dot(v), axis.Cross(v)} }

// Angle returns the direction of v in radians, from -π to π.
func (v Vec2) Angle() float64 { return Atan2(v.Y, v.X) }
