// Package impact keeps boxes out of a mesh and out of each other.
//
// Contacts are found before anything moves, along the path that each [Box] is about to take, so no speed carries
// one through a wall. A step of a [Solver] goes:
//
//  1. [Box.Set] each box, and Begin.
//  2. For each of [Rounds]: MeetMesh and MeetBox for the boxes that are [Box.Unswept], and then Solve.
//  3. Separate, [Box.Move] each box, and Finish.
//
// Nothing is kept from one step to the next, and a box's result depends only on what it touches.
package impact
