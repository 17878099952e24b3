package ui

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/vugu/vugu"
)

func TestContentBecomesTextInWholeCharacters(t *testing.T) {
	text := "<b>&amp;\r\n" + strings.Repeat("軸😀", 5000)
	node := &vugu.VGNode{Type: vugu.ElementNode, Data: "p"}
	node.SetInnerHTML(text)
	mend(nil, node)

	assert.Nil(t, node.InnerHTML)
	var joined strings.Builder
	for piece := node.FirstChild; piece != nil; piece = piece.NextSibling {
		assert.True(t, piece.Type == vugu.TextNode && utf8.ValidString(piece.Data) && len(piece.Data) <= textPiece)
		joined.WriteString(piece.Data)
	}
	assert.Equal(t, text, joined.String())
}

func TestAnEmptyElementGetsAChildButATextAreaDoesNot(t *testing.T) {
	for tag, want := range map[string]bool{"ul": true, "textarea": false} {
		node := &vugu.VGNode{Type: vugu.ElementNode, Data: tag}
		node.AppendChild(&vugu.VGNode{Type: vugu.TextNode, Data: "\n  "})
		mend(nil, node)
		assert.Equal(t, want, node.FirstChild != nil, tag)
	}
}
