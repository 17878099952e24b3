package token

import (
	"encoding/binary"
	"math"
)

// writer appends the values that the binary form is made of.
type writer []byte

func (w *writer) number(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

func (w *writer) flag(set bool) {
	if set {
		w.number(1)
	} else {
		w.number(0)
	}
}

func (w *writer) text(s string) {
	w.number(len(s))
	*w = append(*w, s...)
}

func (w *writer) ids(ids []int32) {
	w.number(len(ids))
	for _, id := range ids {
		w.number(int(id))
	}
}

// score keeps every bit, because rounding decides between equally good cuts. Published scores lie
// within a few bits of a float32, so that and the difference take five bytes.
func (w *writer) score(s float64) {
	near := float32(s)
	*w = binary.LittleEndian.AppendUint32(*w, math.Float32bits(near))
	*w = binary.AppendVarint(*w, int64(math.Float64bits(s)-math.Float64bits(float64(near))))
}

// reader undoes writer. After the first fault it returns zeros, so callers check once at the end.
type reader struct {
	data    []byte
	at      int
	damaged bool
}

func (r *reader) fail() { r.at, r.damaged = len(r.data), true }

func (r *reader) varint() uint64 {
	var n uint64
	for shift := uint(0); r.at < len(r.data) && shift < 64; shift += 7 {
		b := r.data[r.at]
		r.at++
		n |= uint64(b&0x7F) << shift
		if b < 0x80 {
			return n
		}
	}
	r.fail()
	return 0
}

// below reads a number that must be less than limit.
func (r *reader) below(limit int) int {
	n := r.varint()
	if n >= uint64(limit) {
		r.fail()
		return 0
	}
	return int(n)
}

// count reads the length of a list. Each item takes a byte or more, which bounds what is allocated.
func (r *reader) count() int { return r.below(len(r.data) - r.at) }

func (r *reader) flag() bool { return r.below(2) == 1 }

func (r *reader) take(n int) []byte {
	if n > len(r.data)-r.at {
		r.fail()
		return make([]byte, n)
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

func (r *reader) text() string { return string(r.take(r.count())) }

func (r *reader) ids(size int) []int32 {
	ids := make([]int32, r.count())
	for i := range ids {
		ids[i] = int32(r.below(size))
	}
	return ids
}

func (r *reader) score() float64 {
	near := math.Float32frombits(binary.LittleEndian.Uint32(r.take(4)))
	zigzag := r.varint()
	return math.Float64frombits(math.Float64bits(float64(near)) + (zigzag>>1 ^ -(zigzag & 1)))
}
