// Package ipadic gives the part of IPADIC that decides where MeCab cuts words, from kagome's copy.
//
// Only the trainer reads it. A model that needs it carries it in its tokenizer.
package ipadic

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/ikawaha/kagome-dict/dict"
	"github.com/ikawaha/kagome-dict/ipa"
)

// Notice must go with every copy of the dictionary.
//
//go:embed NOTICE.txt
var Notice string

// Dictionary holds the costs whose sum MeCab minimises over a text.
type Dictionary struct {
	Words    map[string][]Entry
	Contexts int
	Links    []int16 // (contexts, contexts): the cost of a word in the row's context after one in the column's
	Classes  []Class
	ClassOf  []uint8 // by character, for the basic plane
}

// Entry is one reading of a word. IPADIC gives it the same context on both sides.
type Entry struct{ Context, Cost int16 }

// Class says how unknown words are guessed from a character on.
type Class struct {
	Kinds   uint16 // neighbours that share a bit form a run
	Always  bool   // guess even where a known word starts
	Whole   bool   // guess the whole run
	Longest int    // and its beginnings of up to this many characters
	Entries []Entry
}

// Read unpacks the dictionary, which takes about a second.
func Read() *Dictionary {
	source := ipa.DictShrink()
	d := &Dictionary{Words: words(source), Contexts: int(source.Connection.Row), Links: source.Connection.Vec}
	delete(d.Words, "令和") // kagome's own addition, which MeCab lacks
	d.setClasses(source)
	return d
}

// asInJIS undoes kagome's reading of four characters of EUC-JP as Windows maps them.
var asInJIS = strings.NewReplacer("\uFF0D", "\u2212", "\uFF5E", "\u301C", "\u2225", "\u2016", "\uFFE1", "\u00A3")

// words spells out each key of kagome's double array, from its end up to the root.
func words(source *dict.Dict) map[string][]Entry {
	nodes, words := source.Index.Da, map[string][]Entry{}
	for end, node := range nodes {
		if node.Check <= 0 || int(nodes[node.Check].Base) != end {
			continue
		}
		var word []byte
		for at := node.Check; at != 0; at = nodes[at].Check {
			word = append(word, byte(at-nodes[nodes[at].Check].Base))
		}
		slices.Reverse(word)
		words[asInJIS.Replace(string(word))] = entries(source.Morphs, -node.Base, source.Index.Dup[-node.Base])
	}
	return words
}

func entries(all dict.Morphs, first, more int32) []Entry {
	list := make([]Entry, 1+more)
	for i, morph := range all[first:][:len(list)] {
		list[i] = Entry{morph.LeftID, morph.Weight}
	}
	return list
}

// setClasses restores what kagome leaves out of char.def: lengths, and the second kind of kanji numerals.
func (d *Dictionary) setClasses(source *dict.Dict) {
	unknown := source.UnkDict
	for i, name := range source.CharClass {
		class := Class{
			Kinds: 1 << i, Always: source.InvokeList[i], Whole: source.GroupList[i],
			Entries: entries(unknown.Morphs, unknown.Index[int32(i)], unknown.IndexDup[int32(i)]),
		}
		if name == "KANJI" || name == "HIRAGANA" || name == "KATAKANA" {
			class.Longest = 2
		}
		d.Classes = append(d.Classes, class)
	}
	d.ClassOf = slices.Clone(source.CharCategory)

	numeral := &d.Classes[d.ClassOf['一']]
	zero := d.Classes[d.ClassOf['〇']]
	zero.Kinds |= numeral.Kinds
	numeral.Kinds |= d.Classes[d.ClassOf['字']].Kinds
	d.ClassOf['〇'] = uint8(len(d.Classes))
	d.Classes = append(d.Classes, zero)
}
