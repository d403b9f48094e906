package boltstore

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"io"
)

// The layout of version 2 of bbolt's file, which is in the machine's byte order.
const (
	headerBytes  = 16 // of a page: its number (8), kind (2), count of elements (2) and of further pages (4)
	elementBytes = 16 // see element
	bucketBytes  = 16 // of a bucket: its root page (8), or 0 if its one page follows, and a counter (8)
	metaBytes    = 64 // see readMeta

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10

	metaPages   = 2
	countIsNext = 0xFFFF // a freelist's count, if the true one comes before its page numbers

	maxDepth = 64      // far more pages and buckets than lie above any row of a sound file
	maxSpan  = 1 << 28 // bytes of a page and its further pages, far more than a few of the largest replays take
)

var native = binary.NativeEndian

// A pageCheck does what must come before bbolt's own check, Tx.Check, which trusts page numbers and lengths: a bad one
// makes it fault in a goroutine of its own, overflow the stack or fill the memory, and no program recovers from those.
// It also reads both headers, since bbolt passes over a bad one and so loses the last write. The order
// of keys, and which pages are free, are left to Tx.Check.
type pageCheck struct {
	file     io.ReaderAt
	pageSize int64
	visited  []bool // by page
	// strayKey is a branch whose key is not its child's first. bbolt reads past that, but would write wrongly.
	strayKey error
}

// A meta is one of the two first pages, each of which describes the file after a transaction.
type meta struct{ root, freelist, end, transaction uint64 }

// checkPages returns an error unless bbolt can safely read all of a file.
func checkPages(file io.ReaderAt, size, pageSize int64) (*pageCheck, error) {
	c := &pageCheck{file: file, pageSize: pageSize}
	var latest meta
	for number := range int64(metaPages) {
		m, sound := c.readMeta(number)
		if !sound {
			return nil, damaged("header page %d is bad, so the last write may be lost", number)
		}
		if m.transaction >= latest.transaction {
			latest = m
		}
	}
	if latest.end > uint64(size/pageSize) {
		return nil, damaged("it is truncated: it has %d of its %d pages", size/pageSize, latest.end)
	}
	c.visited = make([]bool, latest.end)
	if err := c.freelist(latest.freelist); err != nil {
		return nil, err
	}
	return c, c.follow(latest.root, nil, 0)
}

func (c *pageCheck) readMeta(number int64) (_ meta, sound bool) {
	var data [metaBytes]byte
	_, err := c.file.ReadAt(data[:], number*c.pageSize+headerBytes)
	sum := fnv.New64a()
	_, _ = sum.Write(data[:56]) // a hash never fails
	m := meta{root: native.Uint64(data[16:]), freelist: native.Uint64(data[32:]), end: native.Uint64(data[40:]), transaction: native.Uint64(data[48:])}
	return m, err == nil && native.Uint64(data[56:]) == sum.Sum64()
}

func badPage(number uint64) error { return damaged("page %d is bad", number) }

func (c *pageCheck) holds(number uint64) bool {
	return number >= metaPages && number < uint64(len(c.visited))
}

// read returns a page with its further pages, once.
func (c *pageCheck) read(number uint64) (page, error) {
	if !c.holds(number) || c.visited[number] {
		return nil, damaged("page %d is outside the file, or is used twice", number)
	}
	c.visited[number] = true
	p := make(page, c.pageSize)
	if _, err := c.file.ReadAt(p, int64(number)*c.pageSize); err != nil {
		return nil, err
	}
	span := c.pageSize * int64(1+p.further())
	if p.number() != number || !c.holds(number+p.further()) || span > maxSpan {
		return nil, badPage(number)
	}
	p = append(p, make(page, span-c.pageSize)...)
	_, err := c.file.ReadAt(p[c.pageSize:], int64(number+1)*c.pageSize)
	return p, err
}

func (c *pageCheck) freelist(number uint64) error {
	p, err := c.read(number)
	if err != nil {
		return err
	}
	count, list := uint64(p.count()), p[headerBytes:]
	if count == countIsNext {
		count, list = native.Uint64(list), list[8:]
	}
	if p.kind() != freelistPage || count > uint64(len(list)/8) {
		return badPage(number)
	}
	for i := range count {
		if !c.holds(native.Uint64(list[8*i:])) {
			return badPage(number)
		}
	}
	return nil
}

// follow checks a page and all below it. The first key is nil for the root of a bucket.
func (c *pageCheck) follow(number uint64, firstKey []byte, depth int) error {
	p, err := c.read(number)
	if err != nil {
		return err
	}
	return c.enter(number, p, firstKey, depth)
}

func (c *pageCheck) enter(number uint64, p page, firstKey []byte, depth int) error {
	elements, sound := p.elements()
	if !sound || depth > maxDepth {
		return badPage(number)
	}
	if firstKey != nil && (len(elements) == 0 || !bytes.Equal(elements[0].key, firstKey)) {
		c.strayKey = damaged("page %d does not start where it should", number)
	}
	for _, e := range elements {
		var err error
		if p.kind() == branchPage {
			err = c.follow(e.child, e.key, depth+1)
		} else if e.isBucket {
			err = c.enterBucket(number, e.value, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *pageCheck) enterBucket(parent uint64, bucket []byte, depth int) error {
	if len(bucket) < bucketBytes {
		return badPage(parent)
	}
	root, inline := native.Uint64(bucket), page(bucket[bucketBytes:])
	switch {
	case root != 0 && len(inline) == 0:
		return c.follow(root, nil, depth)
	case root == 0 && len(inline) >= headerBytes && inline.kind() == leafPage && inline.number() == 0:
		return c.enter(parent, inline, nil, depth)
	}
	return badPage(parent)
}

// A page has at least its header.
type page []byte

func (p page) number() uint64  { return native.Uint64(p) }
func (p page) kind() uint16    { return native.Uint16(p[8:]) }
func (p page) count() int      { return int(native.Uint16(p[10:])) }
func (p page) further() uint64 { return uint64(native.Uint32(p[12:])) }

// An element of a branch is stored as the offset of its key, the key's length and a page number.
// That of a leaf is flags, the offset, and the lengths of its key and of the value that follows it.
type element struct {
	key, value []byte
	child      uint64
	isBucket   bool
}

// elements returns those of a branch or a leaf. It is sound if each lies within it, right after the one before.
func (p page) elements() (all []element, sound bool) {
	endOfList := headerBytes + p.count()*elementBytes
	if p.kind() != branchPage && p.kind() != leafPage || endOfList > len(p) {
		return nil, false
	}
	if p.count() == 0 { // bbolt clears a page before it uses it, so anything more is what a bad count hides
		return nil, p.kind() == leafPage && len(bytes.TrimLeft(p[headerBytes:], "\x00")) == 0
	}
	all = make([]element, 0, p.count())
	due := int64(endOfList)
	for at := headerBytes; at < endOfList; at += elementBytes {
		word := func(i int) int64 { return int64(native.Uint32(p[at+4*i:])) }
		var e element
		var offset, keyBytes, valueBytes int64
		if p.kind() == branchPage {
			offset, keyBytes = word(0), word(1)
			e.child = native.Uint64(p[at+8:])
		} else {
			e.isBucket = word(0)&1 != 0
			offset = word(1)
			keyBytes, valueBytes = word(2), word(3)
		}
		end := due + keyBytes + valueBytes
		if int64(at)+offset != due || keyBytes == 0 || end > int64(len(p)) {
			return nil, false
		}
		e.key, e.value = p[due:due+keyBytes], p[due+keyBytes:end]
		all = append(all, e)
		due = end
	}
	return all, true
}
