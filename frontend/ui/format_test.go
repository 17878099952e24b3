package ui

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCount(t *testing.T) {
	english, japanese := &View{}, &View{japanese: true}
	assert.Equal(t, "1 sentence", english.count(sentenceCount, 1))
	assert.Equal(t, "1,002,030 sentences", english.count(sentenceCount, 1002030))
	assert.Equal(t, "2 文", japanese.count(sentenceCount, 2))
}

func TestSearchIgnoresWidthCaseAndKana(t *testing.T) {
	assert.Equal(t, fold("ぽんぷ it"), fold("ポンプ ＩT"))
}
