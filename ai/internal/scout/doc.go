// Package scout finds where the road of a route really is, from its mesh.
//
// A route's line is only a hint: it may be sparse, off the surface, or run over holes and through obstacles. So the
// scout stands a [Station] every two metres along a [Course], and slices the mesh there into patches of ground that are
// half a metre wide. It searches for the cheapest way through the patches, rolling where it can and leaping where it
// must, and returns the [Road] on either side of that way.
//
// Slices are square to the course, which may be a poor guess at the road's direction. Once the caller has smoothed
// a path along the road, [Road.Course] gives a better course to survey.
package scout
