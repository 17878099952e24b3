package token

import (
	"maps"
	"slices"
	"unicode/utf8"
)

// trie maps strings to numbers, one character a level. Nodes lie in breadth-first order, so a
// node's children are consecutive and end where those of the next node begin.
type trie struct {
	nodes []trieNode // the root first, a sentinel last
	top   []int32    // the root's children by character, for the basic plane: the one wide level
}

type trieNode struct {
	char       rune
	firstChild int32
	value      int32 // or missing
}

// root also stands for "no such child", since it is nobody's child.
const root = 0

const basicPlane = 0x10000

// child follows one character from a node, and returns root where there is no such edge.
func (t *trie) child(node int32, char rune) int32 {
	if node == root && int(char) < len(t.top) {
		return t.top[char]
	}
	low, high := t.nodes[node].firstChild, t.nodes[node+1].firstChild
	for low < high {
		middle := (low + high) >> 1
		switch found := t.nodes[middle].char; {
		case found == char:
			return middle
		case found < char:
			low = middle + 1
		default:
			high = middle
		}
	}
	return root
}

// longest finds the longest prefix of text that leads from a node to a value.
func (t *trie) longest(node int32, text string) (value int32, length int) {
	value = missing
	for at := 0; at < len(text); {
		char, size := utf8.DecodeRuneInString(text[at:])
		if node = t.child(node, char); node == root {
			break
		}
		at += size
		if v := t.nodes[node].value; v != missing {
			value, length = v, at
		}
	}
	return value, length
}

func (t *trie) empty() bool { return t.nodes[root].firstChild == t.nodes[root+1].firstChild }

// trie writes the nodes in order: each one's value and the characters that lead to its children.
// The keys are valid UTF-8 and not empty.
func (w *writer) trie(values map[string]int32) {
	type branch struct {
		keys  []string // sorted, and equal in their first depth bytes
		depth int
	}
	var body writer
	queue := []branch{{keys: slices.Sorted(maps.Keys(values))}}
	for i := 0; i < len(queue); i++ {
		keys, depth := queue[i].keys, queue[i].depth
		value := int32(missing)
		if len(keys) > 0 && len(keys[0]) == depth {
			value, keys = values[keys[0]], keys[1:]
		}
		var gaps writer
		children, previous := 0, rune(0)
		for len(keys) > 0 {
			char, size := utf8.DecodeRuneInString(keys[0][depth:])
			prefix, n := keys[0][:depth+size], 1
			for n < len(keys) && len(keys[n]) >= len(prefix) && keys[n][:len(prefix)] == prefix {
				n++
			}
			queue = append(queue, branch{keys[:n], len(prefix)})
			gaps.number(int(char - previous))
			children, previous, keys = children+1, char, keys[n:]
		}
		if value == missing {
			body.number(children << 1)
		} else {
			body.number(children<<1 | 1)
			body.number(int(value))
		}
		body = append(body, gaps...)
	}
	w.number(len(queue))
	*w = append(*w, body...)
}

// trie reads a trie whose values are less than limit. The result is only usable if r is not damaged.
func (r *reader) trie(limit int) trie {
	count := r.count()
	nodes := make([]trieNode, count+1)
	next := 1
	for i := range count {
		head := r.below(2 * (count - next + 1))
		nodes[i].firstChild, nodes[i].value = int32(next), missing
		if head&1 == 1 {
			nodes[i].value = int32(r.below(limit))
		}
		char := 0
		for range head >> 1 {
			char += r.below(utf8.MaxRune + 1 - char)
			nodes[next].char = rune(char)
			next++
		}
	}
	if next != count || r.damaged {
		r.fail()
		return trie{}
	}
	nodes[count].firstChild = int32(count)

	t := trie{nodes: nodes}
	for node := nodes[root+1].firstChild - 1; node > root; node-- {
		if char := nodes[node].char; char < basicPlane {
			if t.top == nil {
				t.top = make([]int32, char+1)
			}
			t.top[char] = node
		}
	}
	return t
}
