// Package sendqueue holds a client's unsent messages, of which a newer may replace an older.
package sendqueue

import "slices"

// Queue is messages in the order of sending. Each belongs to a stream, of type S. The zero Queue is empty.
type Queue[S comparable] struct{ waiting []message[S] }

type message[S comparable] struct {
	data   []byte
	stream S
}

// Add puts a message last, and drops any other of its stream. The zero stream is reliable, and loses none.
func (q *Queue[S]) Add(data []byte, stream S) {
	var reliable S
	if stream != reliable {
		q.waiting = slices.DeleteFunc(q.waiting, func(old message[S]) bool { return old.stream == stream })
	}
	q.waiting = append(q.waiting, message[S]{data, stream})
}

// Len returns how many are waiting.
func (q *Queue[S]) Len() int { return len(q.waiting) }

// Stream returns that of the first message, or the zero stream if there is none.
func (q *Queue[S]) Stream() (stream S) {
	if len(q.waiting) > 0 {
		stream = q.waiting[0].stream
	}
	return stream
}

// Next takes the first message, or returns nil if there is none.
func (q *Queue[S]) Next() []byte {
	if len(q.waiting) == 0 {
		return nil
	}
	data := q.waiting[0].data
	q.waiting = slices.Delete(q.waiting, 0, 1)
	return data
}
