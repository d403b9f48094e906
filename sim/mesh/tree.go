package mesh

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// node is a box of a binary tree that is laid out depth first, so that a search needs no stack and meets the triangles
// in order. A leaf's triangles end where the next node's begin, and one more node after the tree ends the last leaf's.
//
// That order is the one in which a vehicle meets its contacts, so a change to how the tree is built changes races.
type node struct {
	bounds
	after uint32 // the first node that is not below this one
	first uint32 // triangle
}

const (
	// smallestLeaf bounds the tree at 22 bytes a triangle.
	smallestLeaf, largestLeaf = 3, 6
	binCount                  = 16
	// deepest is where the search for good splits gives way to halving, which bounds the time that any mesh takes.
	deepest = 40
)

// item is a triangle while the tree is being built.
type item struct {
	bounds
	triangle uint32
}

// plant builds a tree, and returns the triangles in its order.
func plant(triangles []triangle) ([]triangle, []node) {
	items := make([]item, len(triangles))
	for i := range triangles {
		items[i] = item{triangles[i].bounds(), uint32(i)}
	}
	nodes := grow(make([]node, 0, len(items)/2), items, 0, 0)
	nodes = append(nodes, node{first: uint32(len(items))})
	ordered := make([]triangle, len(items))
	for i := range items {
		ordered[i] = triangles[items[i].triangle]
	}
	return ordered, append(make([]node, 0, len(nodes)), nodes...)
}

// grow appends the tree of some items, of which the first will be the triangle of that number.
func grow(nodes []node, items []item, first, depth int) []node {
	at := len(nodes)
	nodes = append(nodes, node{bounds: noBounds(), first: uint32(first)})
	if len(items) <= largestLeaf {
		for i := range items {
			nodes[at].join(&items[i].bounds)
		}
	} else {
		left := split(items, depth)
		nodes = grow(nodes, items[:left], first, depth+1)
		right := len(nodes)
		nodes = grow(nodes, items[left:], first+left, depth+1)
		nodes[at].bounds = nodes[at+1].bounds
		nodes[at].join(&nodes[right].bounds)
	}
	nodes[at].after = uint32(len(nodes))
	return nodes
}

// split puts items in two groups by the surface area heuristic, and returns the size of the first.
// It divides them by place, or by size, which keeps vast scenery out of the road's boxes.
func split(items []item, depth int) int {
	axis := longestAxis(items)
	var byPlace, bySize bins
	for i := range items {
		it := &items[i]
		byPlace.add(axis.bin(it), it)
		bySize.add(sizeBin(it), it)
	}
	placeCut, placeCost := byPlace.bestCut(len(items))
	sizeCut, sizeCost := bySize.bestCut(len(items))
	switch {
	case depth < deepest && sizeCost < placeCost:
		return partition(items, func(it *item) bool { return sizeBin(it) < sizeCut })
	case depth < deepest && placeCut > 0:
		return partition(items, func(it *item) bool { return axis.bin(it) < placeCut })
	}
	slices.SortFunc(items, func(a, b item) int {
		return cmp.Or(cmp.Compare(axis.place(&a), axis.place(&b)), cmp.Compare(a.triangle, b.triangle))
	})
	return len(items) / 2
}

// axis is the direction in which some items' centres are most spread out.
type axis struct {
	index int
	from  int64
	scale int64 // bins in 2³² units
}

func longestAxis(items []item) axis {
	centres := noBounds()
	for i := range items {
		centre := items[i].middle()
		centres.join(&bounds{centre, centre})
	}
	size := centres.size()
	a, length := axis{index: 0, from: int64(centres.lo.x)}, size.X
	if size.Y > length {
		a, length = axis{index: 1, from: int64(centres.lo.y)}, size.Y
	}
	if size.Z > length {
		a, length = axis{index: 2, from: int64(centres.lo.z)}, size.Z
	}
	a.scale = binCount << 32 / (int64(length) + 1)
	return a
}

func (it *item) middle() point {
	return point{it.lo.x>>1 + it.hi.x>>1, it.lo.y>>1 + it.hi.y>>1, it.lo.z>>1 + it.hi.z>>1}
}

func (a axis) place(it *item) int32 {
	switch a.index {
	case 0:
		return it.lo.x>>1 + it.hi.x>>1
	case 1:
		return it.lo.y>>1 + it.hi.y>>1
	}
	return it.lo.z>>1 + it.hi.z>>1
}

func (a axis) bin(it *item) int { return int((int64(a.place(it)) - a.from) * a.scale >> 32) }

// sizeBin is 0 for an item under a metre long, and one more for each doubling.
func sizeBin(it *item) int {
	longest := max(uint32(it.hi.x-it.lo.x), uint32(it.hi.y-it.lo.y), uint32(it.hi.z-it.lo.z))
	return min(bits.Len32(longest/perMetre), binCount-1)
}

type bins [binCount]bin

type bin struct {
	bounds
	count int
}

func (b *bins) add(i int, it *item) { b[i].add(&it.bounds, 1) }

func (b *bin) add(box *bounds, count int) {
	if b.count == 0 {
		b.bounds = *box
	}
	b.join(box)
	b.count += count
}

// cost is how likely a search is to enter the bin, times what it would find there.
func (b *bin) cost() float64 {
	s := b.size()
	return float64((float64(s.X*s.Y) + float64(s.Y*s.Z) + float64(s.Z*s.X)) * float64(b.count))
}

// bestCut returns the first bin of the second group, or 0 if no cut leaves enough in both.
func (b *bins) bestCut(total int) (cut int, cost float64) {
	var left, right bin
	var rightCosts [binCount]float64
	for i := binCount - 1; i > 0; i-- {
		if b[i].count > 0 {
			right.add(&b[i].bounds, b[i].count)
			rightCosts[i] = right.cost()
		}
	}
	cost = math.MaxFloat64
	for i := range b {
		if b[i].count == 0 {
			continue
		}
		if left.count >= smallestLeaf && total-left.count >= smallestLeaf {
			if sum := left.cost() + rightCosts[i]; sum < cost {
				cut, cost = i, sum
			}
		}
		left.add(&b[i].bounds, b[i].count)
	}
	return cut, cost
}

func partition(items []item, isLeft func(*item) bool) (left int) {
	for i := range items {
		if isLeft(&items[i]) {
			items[left], items[i] = items[i], items[left]
			left++
		}
	}
	return left
}

// search calls visit with the triangles of each leaf that enter lets it reach, in order, until visit returns false.
func (m *Mesh) search(enter func(*bounds) bool, visit func(first, end uint32) bool) {
	for i := uint32(0); int(i) < len(m.nodes)-1; {
		n := &m.nodes[i]
		if !enter(&n.bounds) {
			i = n.after
			continue
		}
		i++
		if n.after == i && !visit(n.first, m.nodes[i].first) {
			return
		}
	}
}
