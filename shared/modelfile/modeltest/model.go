package modeltest

import (
	"fmt"
	"slices"
	"strings"

	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/token"
)

// Model is a Tiny sentence model that reads any text. Its scores mean nothing, but they vary with
// the text and are the same on every run. Without labels it has those of failure reports.
func Model(family modelfile.Family, labels ...string) *modelfile.Model {
	if len(labels) == 0 {
		labels = []string{"状況", "原因", "措置", "その他"}
	}
	config := Tiny(family)
	tokenizer, vocabulary := characterTokenizer()
	return &modelfile.Model{
		Labels:        labels,
		Thresholds:    slices.Repeat([]float32{0.5}, len(labels)),
		NeverEmpty:    true,
		Unit:          modelfile.Sentence,
		Normalisation: normalise.Rule,
		Tokenizer:     tokenizer,
		Encoder:       *Encoder(config, vocabulary, 1),
		Head:          Head(config.Width, 32, len(labels), 1),
		Origin:        modelfile.Origin{Encoder: "random", Licence: "Apache-2.0", Training: map[string]string{"seed": "1"}},
	}
}

// characterTokenizer has a token for each kana, and spells everything else in bytes.
func characterTokenizer() (binary []byte, size int) {
	pieces := []string{`["<unk>",0]`, `["<s>",0]`, `["</s>",0]`}
	for b := range 256 {
		pieces = append(pieces, fmt.Sprintf(`["<0x%02X>",-9]`, b))
	}
	for kana := 'ぁ'; kana <= 'ヺ'; kana++ {
		pieces = append(pieces, fmt.Sprintf(`["%c",-1]`, kana))
	}
	spec, err := token.ParseHuggingFace(fmt.Appendf(nil, `{
		"model": {"type": "Unigram", "unk_id": 0, "byte_fallback": true, "vocab": [%s]},
		"post_processor": {"type": "BertProcessing", "cls": ["<s>", 1], "sep": ["</s>", 2]}}`, strings.Join(pieces, ",")))
	if err == nil {
		binary, err = spec.MarshalBinary()
	}
	if err != nil {
		panic(err)
	}
	return binary, len(pieces)
}
