package token

import "unicode/utf8"

// longestPieces is WordPiece: it takes the longest piece again and again. A word that cannot be
// covered is unknown as a whole.
func (e *encoding) longestPieces(word string) {
	if len(word) > e.longestWord && utf8.RuneCountInString(word) > e.longestWord {
		e.ids = append(e.ids, e.unknown)
		return
	}
	before := len(e.ids)
	for from := int32(root); word != ""; from = e.continuing {
		id, length := int32(missing), 0
		if from != missing {
			id, length = e.pieces.longest(from, word)
		}
		if id == missing {
			e.ids = append(e.ids[:before], e.unknown)
			return
		}
		e.ids, word = append(e.ids, id), word[length:]
	}
}

// continuationNode finds where the continuation mark leads; a pruned vocabulary may not have it.
func (t *Tokenizer) continuationNode() int32 {
	node := int32(root)
	for _, char := range t.continuation {
		if node = t.pieces.child(node, char); node == root {
			return missing
		}
	}
	return node
}
