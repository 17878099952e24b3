package classifier

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func spell(text string, spans []span) string {
	words := make([]string, len(spans))
	for i, span := range spans {
		words[i] = text[span.start:span.end]
	}
	return strings.Join(words, "|")
}

func TestFindWords(t *testing.T) {
	for text, want := range map[string]string{
		"軸受の摩耗が原因のため、交換した。":           "軸受の|摩耗が|原因のため|交換した",
		"なお、冷却水ポンプのモーターは3号機":          "なお|冷却水|ポンプの|モーターは|3|号機",
		"ﾎﾟﾝﾌﾟ停止":                     "ﾎﾟﾝﾌﾟ|停止",
		"絶縁抵抗測定異常無":                   "絶縁抵抗測定|異常無",
		"The cafe\u0301 (No. 2) shut": "The|cafe\u0301|No|2|shut",
		"、。 \xff":                     "",
	} {
		assert.Equal(t, want, spell(text, findWords(text)), text)
	}
}

func TestJoinIntoKeepsEveryWord(t *testing.T) {
	const text = "a b c d e f g"
	assert.Equal(t, "a b|c d|e f g", spell(text, joinInto(3, findWords(text))))
}
