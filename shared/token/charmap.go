package token

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// characterMap is SentencePiece's precompiled normaliser, as Hugging Face applies it: a short
// grapheme cluster that starts with a key is replaced whole, any other character by character.
type characterMap struct {
	keys         trie   // no key starts with another
	replacements string // each ends with a zero byte
}

// longestCluster is the most bytes that are looked up together.
const longestCluster = 5

func (m *characterMap) apply(text string) string {
	var out strings.Builder
	copied := 0
	replace := func(start, end int) bool {
		offset, _ := m.keys.longest(root, text[start:end])
		if offset == missing {
			return false
		}
		if copied == 0 {
			out.Grow(len(text))
		}
		replacement, _, _ := strings.Cut(m.replacements[offset:], "\x00")
		out.WriteString(text[copied:start])
		out.WriteString(replacement)
		copied = end
		return true
	}
	for at := 0; at < len(text); {
		end := at + clusterLength(text[at:])
		if end-at <= longestCluster && replace(at, end) {
			at = end
		}
		for at < end {
			_, size := utf8.DecodeRuneInString(text[at:])
			replace(at, at+size)
			at += size
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// clusterLength measures the first grapheme cluster of text in bytes.
func clusterLength(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	if second, _ := utf8.DecodeRuneInString(text[size:]); standsAlone(first) && standsAlone(second) {
		return size
	}
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return len(cluster)
}

// standsAlone covers common characters, no two of which form a cluster.
func standsAlone(char rune) bool {
	return char < 0x300 && char != '\r' || isCommonJapanese(char) ||
		0x3000 <= char && char <= 0x3029 || char == '・' || char == 'ー' || 0xFF01 <= char && char <= 0xFF9D
}
