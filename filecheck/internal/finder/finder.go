// Package finder finds literal strings in one text, many times over.
//
// Checks that follow each other read the text once. CHECK-DAG and CHECK-NOT lines each
// start from the same place, which would be quadratic; so once searches have read the
// text many times over, a Finder builds an index of it.
package finder

import (
	"math/bits"
	"slices"
	"strings"
)

const (
	gramSize = 4
	// The index costs about as much as reading the text this many times.
	readsBeforeIndex = 48
	// A search reads this many bytes before it turns to the index.
	nearby = 256
	// The index takes four bytes for each of the text's, so a longer text gets none.
	maxIndexed = 128 << 20
)

// Finder searches one text.
type Finder struct {
	text string
	work int64
	// places[starts[h]:starts[h+1]] are, in order, the offsets of the four bytes with hash h.
	starts, places []int32
	shift          int
	// absent holds, for a literal that the index cannot help with, a range in which it never starts.
	absent map[string][2]int
}

// New returns a Finder for text, which must be shorter than 2 GB.
func New(text string) *Finder { return &Finder{text: text} }

// Work measures the searches so far, roughly in bytes read.
func (f *Finder) Work() int64 { return f.work }

// Index returns the first offset at which literal lies within text[from:to], or -1.
func (f *Finder) Index(literal string, from, to int) int {
	if to-from <= nearby+len(literal) || f.work < readsBeforeIndex*int64(len(f.text)) {
		return f.scan(literal, from, to)
	}
	if at := f.scan(literal, from, from+nearby+len(literal)); at >= 0 {
		return at
	}
	if len(literal) < gramSize || len(f.text) > maxIndexed {
		return f.scanOnce(literal, from, to)
	}
	if f.places == nil {
		f.build()
	}
	return f.lookUp(literal, from, to)
}

func (f *Finder) scan(literal string, from, to int) int {
	at := strings.Index(f.text[from:to], literal)
	if at < 0 {
		f.work += int64(to - from)
		return -1
	}
	f.work += int64(at)
	return from + at
}

// scanOnce is scan, but skips what the last search for the same literal has read.
func (f *Finder) scanOnce(literal string, from, to int) int {
	start := from
	if known := f.absent[literal]; known[0] <= from && from < known[1] {
		start, from = known[0], min(known[1], to)
	}
	at := f.scan(literal, from, to)
	if f.absent == nil {
		f.absent = map[string][2]int{}
	}
	if f.absent[literal] = [2]int{start, at}; at < 0 {
		f.absent[literal] = [2]int{start, to - len(literal) + 1}
	}
	return at
}

func (f *Finder) hash(gram string) uint32 {
	word := uint32(gram[3])<<24 | uint32(gram[2])<<16 | uint32(gram[1])<<8 | uint32(gram[0])
	return word * 0x9e3779b1 >> f.shift
}

// build sorts the text's offsets by hash, with a counting sort.
func (f *Finder) build() {
	count := len(f.text) - gramSize + 1
	hashBits := min(bits.Len(uint(count)), 20)
	f.shift = 32 - hashBits
	f.starts, f.places = make([]int32, 1<<hashBits+1), make([]int32, count)
	for at := range count {
		f.starts[f.hash(f.text[at:])]++
	}
	for h := 1; h < len(f.starts); h++ {
		f.starts[h] += f.starts[h-1]
	}
	for at := count - 1; at >= 0; at-- {
		h := f.hash(f.text[at:])
		f.starts[h]--
		f.places[f.starts[h]] = int32(at)
	}
}

// lookUp tries the places of the literal's rarest four bytes.
func (f *Finder) lookUp(literal string, from, to int) int {
	places, offset := f.places, 0
	for i := 0; i+gramSize <= len(literal); i++ {
		h := f.hash(literal[i:])
		if these := f.places[f.starts[h]:f.starts[h+1]]; len(these) <= len(places) {
			places, offset = these, i
		}
	}
	// Where even those are everywhere, reading is quicker, and linear for certain.
	if len(places)*max(len(literal), 32) > 4*len(f.text) {
		return f.scanOnce(literal, from, to)
	}
	first, _ := slices.BinarySearch(places, int32(from+offset))
	for _, place := range places[first:] {
		at := int(place) - offset
		if at+len(literal) > to {
			break
		}
		if f.work += 16; f.text[at:at+len(literal)] == literal {
			return at
		}
	}
	return -1
}
