package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/token"
	"shiwake/trainer/lexical"
	"shiwake/weights"
)

// writeModels makes models with a real one's shape, and so its speed, but with random heads:
//
//   - tags reads documents with the ready-made encoder, and has a lexicon and 1,052 labels.
//   - bare has those labels, but no layers, no lexicon and a narrow head. It leaves the time that
//     a command spends around the encoder.
//   - narrow is bare with vectors of 32 numbers, for the commands whose work does not grow with those.
//   - english has the shape of all-MiniLM-L6-v2.
func writeModels(articles []labelled.Row, english string) error {
	ready, err := modelfile.Read(weights.ReadyMade())
	if err != nil {
		return err
	}
	var labels []string
	for n := range tagCount {
		labels = append(labels, tag(n))
	}
	tags := modeltest.Model(modelfile.BERT, labels...)
	tags.Unit, tags.Tokenizer, tags.Encoder = modelfile.Document, ready.Tokenizer, ready.Encoder
	bare := *tags
	bare.Encoder.Layers, bare.Encoder.Attention = nil, nil
	tags.Head, bare.Head = sparing(ready.Encoder.Width, ready.Encoder.Width), sparing(ready.Encoder.Width, 32)
	narrow, shape := bare, bare.Encoder.Config
	shape.Width, shape.Heads = 32, 1
	narrow.Encoder, narrow.Head = *modeltest.Encoder(shape, ready.Encoder.Tokens.Rows, 1), sparing(shape.Width, 32)
	tags.Lexicon = lexical.Train(labels, articles, 3e6)
	miniLM, err := englishModel(english)
	if err != nil {
		return err
	}
	write := func(name string, m *modelfile.Model) error { return os.WriteFile(name, modeltest.Bytes(m), 0o666) }
	return errors.Join(write("tags", tags), write("bare", &bare), write("narrow", &narrow), write("english", miniLM))
}

// sparing is a head that gives a text few of its labels, as a trained one does.
func sparing(width, units int) modelfile.Head {
	head := modeltest.Head(width, units, tagCount, 1)
	for label := range head.Output.Bias {
		head.Output.Bias[label] -= 4
	}
	return head
}

// englishModel has a token for each of the text's 3,000 commonest words, and spells the others.
func englishModel(text string) (*modelfile.Model, error) {
	uses := map[string]int{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		uses[word]++
	}
	pieces := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })[:3000]
	for c := '!'; c <= '~'; c++ {
		pieces = append(pieces, string(c), "##"+string(c))
	}
	vocabulary := map[string]int{"[UNK]": 0, "[CLS]": 1, "[SEP]": 2}
	for _, piece := range pieces {
		if _, known := vocabulary[piece]; !known {
			vocabulary[piece] = len(vocabulary)
		}
	}
	numbered, err := json.Marshal(vocabulary)
	if err != nil {
		return nil, err
	}
	spec, err := token.ParseHuggingFace([]byte(`{
		"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"},
		"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
			"vocab": ` + string(numbered) + `}}`))
	if err != nil {
		return nil, err
	}
	m := modeltest.Model(modelfile.BERT)
	shape := modeltest.Tiny(modelfile.BERT)
	shape.Width, shape.Heads, shape.Intermediate, shape.Window, shape.Attention = 384, 12, 1536, 512, make([]modelfile.Attention, 6)
	m.Encoder, m.Head = *modeltest.Encoder(shape, len(vocabulary), 1), modeltest.Head(shape.Width, shape.Width, len(m.Labels), 1)
	m.Tokenizer, err = spec.MarshalBinary()
	return m, err
}
