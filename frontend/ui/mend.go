package ui

import (
	"html"
	"strings"
	"unicode/utf8"

	"github.com/vugu/vugu"
)

// textPiece is well below the 16 KB buffer through which vugu renders.
const textPiece = 4096

// mend keeps a built tree clear of the faults of vugu's renderer:
//   - vg-content goes through innerHTML, which breaks characters at the edges of the buffer and
//     alters line ends, so it becomes text nodes;
//   - an element that has lost all its children would keep them in the DOM, so it gets an empty one;
//   - the templates' indentation would double the number of nodes, so it goes.
func mend(tree *vugu.BuildResults, node *vugu.VGNode) {
	if node.IsComponent() {
		mend(tree, tree.ResultFor(node.Component).Out[0])
		return
	}
	for child := node.FirstChild; child != nil; {
		next := child.NextSibling
		if child.Type != vugu.TextNode {
			mend(tree, child)
		} else if strings.TrimSpace(child.Data) == "" {
			node.RemoveChild(child)
		}
		child = next
	}
	text := ""
	if node.InnerHTML != nil {
		if strings.Contains(*node.InnerHTML, "<") { // only markup from a template is unescaped
			return
		}
		text, node.InnerHTML = html.UnescapeString(*node.InnerHTML), nil
	}
	// Any change to a text area's children disturbs the IME.
	if node.FirstChild == nil && node.Data != "textarea" {
		appendText(node, text)
	}
}

func appendText(node *vugu.VGNode, text string) {
	for len(text) > textPiece {
		end := textPiece
		for !utf8.RuneStart(text[end]) {
			end--
		}
		node.AppendChild(&vugu.VGNode{Type: vugu.TextNode, Data: text[:end]})
		text = text[end:]
	}
	node.AppendChild(&vugu.VGNode{Type: vugu.TextNode, Data: text})
}
