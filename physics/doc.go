// Package physics moves vehicles, with the same bits on every CPU.
//
// A [Vehicle] takes an [Input] and steps by one tick over a [Ground]. [Truck] is
// an arcade model, and [Car] has springs, a [Tyre] on each wheel and a gearbox.
// Nothing allocates during a step.
// A proxy, from [NewProxy], stands for a car that another engine simulates.
//
// A race resolves those vehicles' contacts in plan view: each is an oriented rectangle,
// whatever its height. For three dimensions there is [RigidCar], which has a
// Car's settings and can jump, roll and loop. It is a [Solid], and a race
// moves solids over a mesh, where they can pass over and land on each other.
//
// Package race drives all this for you. Use it directly to predict a player's
// own car on a client, or to write a vehicle of your own: embed a [Body] in its
// state, change its velocity and spin, and call [Body.Move]. In three
// dimensions, implement Solid.
package physics
