// Package physics moves vehicles, with the same bits on every CPU.
//
// A [Vehicle] takes an [Input] and steps by one tick over a [Ground]. [Truck] is
// an arcade model, and [Car] has springs, a [Tyre] on each wheel and a gearbox. A
// [World] steps many vehicles of any kinds and resolves their contacts with each
// other and with walls. Nothing allocates during a step.
// A proxy, from [NewProxy], stands for a car that another engine simulates.
//
// A World's contacts are in plan view: every vehicle is an oriented rectangle,
// whatever its height. For three dimensions there is [RigidCar], which has a
// Car's settings and can jump, roll and loop. It is a [Solid], and a [Space]
// moves solids over a mesh, where they can pass over and land on each other.
//
// Package race drives all this for you. Use it directly to predict a player's
// own car on a client, or to write a vehicle of your own: embed a [Body] in its
// state, change its velocity and spin, and call [Body.Move]. In three
// dimensions, implement Solid.
package physics
