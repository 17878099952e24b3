package token

import "unicode/utf8"

// bestPath is the likeliest way found so far to cut the text up to one character.
type bestPath struct {
	score  float64
	id     int32 // of its last piece, or missing for an unknown character
	length int32 // of that piece in characters; zero while no path ends here
}

// offer keeps the earlier of two equally likely paths, as Hugging Face does.
func (p *bestPath) offer(score float64, id int32, length int) {
	if p.length == 0 || score > p.score {
		*p = bestPath{score, id, int32(length)}
	}
}

// likeliestPieces is Unigram: a Viterbi search for the cut with the highest sum of scores.
//
// Wherever no piece crosses a position, all paths meet there. What lies before is then emitted and
// forgotten, so the lattice stays small in a long text without spaces.
func (e *encoding) likeliestPieces(word []rune) {
	paths := append(e.paths[:0], bestPath{}) // paths[i] ends before word[settled+i]
	settled, wordStart := 0, len(e.ids)
	for start := range word {
		here := start - settled
		score := paths[here].score
		if len(paths) == here+1 {
			paths = append(paths, bestPath{})
		}
		known := false
		node := int32(root)
		for i, char := range word[start:] {
			if node = e.pieces.child(node, char); node == root {
				break
			}
			if id := e.pieces.nodes[node].value; id != missing {
				for len(paths) <= here+i+1 {
					paths = append(paths, bestPath{})
				}
				paths[here+i+1].offer(score+e.scores[id], id, i+1)
				known = known || i == 0
			}
		}
		if !known {
			paths[here+1].offer(score+e.unknownScore, missing, 1)
		}
		if len(paths) == here+2 {
			e.emit(paths, word[settled:], wordStart)
			paths[0] = paths[here+1]
			paths, settled = paths[:1], start+1
		}
	}
	e.paths = paths
}

// emit appends the pieces of the best path that ends at the last of paths.
func (e *encoding) emit(paths []bestPath, chars []rune, wordStart int) {
	// Turn the path round in place: each piece moves from where it ends to where it starts.
	last := len(paths) - 1
	for end, piece := last, paths[last]; end > 0; {
		end -= int(piece.length)
		paths[end], piece = piece, paths[end]
	}
	for at := 0; at < last; at += int(paths[at].length) {
		switch id := paths[at].id; {
		case id != missing:
			e.ids = append(e.ids, id)
		case len(e.bytes) > 0:
			var buffer [utf8.UTFMax]byte
			for _, b := range utf8.AppendRune(buffer[:0], chars[at]) {
				e.ids = append(e.ids, e.bytes[b])
			}
		case len(e.ids) == wordStart || e.ids[len(e.ids)-1] != e.unknown: // a run shares one id
			e.ids = append(e.ids, e.unknown)
		}
	}
}
