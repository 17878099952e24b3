//go:build !engine

package token

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/spm"
)

var errCharacterMap = errors.New("the precompiled character map is damaged")

// maxCharacterMapNodes is far above the number of short keys in Unicode's normalisation forms.
const maxCharacterMapNodes = 1 << 18

// characterMapStep keeps the keys of a SentencePiece character map that Hugging Face can reach:
// the short ones that start with no other key. They take a fifth of the room.
func characterMapStep(precompiled []byte) (step, error) {
	if len(precompiled) < 8 {
		return step{}, errCharacterMap
	}
	if size := int64(binary.LittleEndian.Uint32(precompiled)); size < 4 || size > int64(len(precompiled)-4) {
		return step{}, errCharacterMap
	}
	texts, units := spm.Parse(precompiled)

	type state struct {
		key  string
		base uint
	}
	var replacements strings.Builder
	keys, offsets := map[string]int32{}, map[string]int32{}
	queue := []state{{base: units[0].Offset()}}
	for i := 0; i < len(queue); i++ {
		for b := uint(1); b < 256; b++ {
			at := queue[i].base ^ b
			if at >= uint(len(units)) || units[at].Label() != b {
				continue
			}
			next := state{queue[i].key + string([]byte{byte(b)}), at ^ units[at].Offset()}
			if !units[at].HasLeaf() {
				if len(next.key) < longestCluster {
					queue = append(queue, next)
				}
				continue
			}
			if next.base >= uint(len(units)) || units[next.base].Value() >= len(texts) || !utf8.ValidString(next.key) {
				return step{}, errCharacterMap
			}
			text := zeroTerminated(texts[units[next.base].Value():])
			if _, seen := offsets[text]; !seen {
				offsets[text] = int32(replacements.Len())
				replacements.WriteString(text + "\x00")
			}
			keys[next.key] = offsets[text]
		}
		if len(queue)+len(keys) > maxCharacterMapNodes {
			return step{}, errCharacterMap
		}
	}
	var w writer
	w.trie(keys)
	return step{mapCharacters, string(w), replacements.String()}, nil
}

func zeroTerminated(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}
