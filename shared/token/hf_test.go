package token_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/token"
)

func ExampleParseBERTVocabulary() {
	spec, _ := token.ParseBERTVocabulary([]byte("[UNK]\n[CLS]\n[SEP]\npump\n##s\nleak\n"), []byte("{}"))
	binary, _ := spec.MarshalBinary()
	tokenizer, _ := token.Load(binary)
	fmt.Println(tokenizer.Encode(nil, "Pumps leak!"), tokenizer.Windows("Pumps leak!", 5))
	// Output: [3 4 5 0] [[1 3 4 2] [1 5 0 2]]
}

func TestRefusalsNameTheCause(t *testing.T) {
	g := readGolden(t)
	for _, c := range []struct{ field, value, named string }{
		{"model", `{"type":"BPE","vocab":{},"merges":[]}`, "English ModernBERT"},
		{"model", `{"vocab":{},"merges":[],"continuing_subword_prefix":""}`, "BPE"},
		{"model", `{"type":"WordLevel"}`, "WordLevel"},
		{"model", `{"type":"Unigram","vocab":[["a",0]]}`, "without an unknown token"},
		{"model", `{"type":"Unigram","unk_id":0,"vocab":[["a"]]}`, "piece 0"},
		{"model", `{"type":"Unigram","unk_id":0,"byte_fallback":true,"vocab":[["a",0]]}`, "<0x00>"},
		{"model", `{"type":"WordPiece","vocab":{"a":-1}}`, "impossible id"},
		{"normalizer", `{"type":"Sequence","normalizers":[{"type":"Nmt"}]}`, "Nmt"},
		{"normalizer", `{"type":"Replace","pattern":{"Regex":"a+"},"content":""}`, "a+"},
		{"normalizer", `{"type":"Precompiled","precompiled_charsmap":"/////wAAAAA="}`, "character map"},
		{"pre_tokenizer", `{"type":"ByteLevel"}`, "ByteLevel"},
		{"pre_tokenizer", `{"type":"Metaspace","replacement":"▁","prepend_scheme":"first"}`, "first"},
		{"post_processor", `null`, "no special tokens"},
		{"post_processor", `{"type":"RobertaProcessing","cls":["<s>",99999],"sep":["</s>",2]}`, "99999"},
		{"added_tokens", `[{"id":99999,"content":"far"}]`, "far"},
		{"added_tokens", `[{"id":1,"content":"<pad>","lstrip":true}]`, "lstrip"},
	} {
		var fields map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(g.Cases["xlm-r"].Tokenizer, &fields))
		fields[c.field] = json.RawMessage(c.value)
		changed, err := json.Marshal(fields)
		require.NoError(t, err)
		_, err = token.ParseHuggingFace(changed)
		assert.ErrorContains(t, err, c.named)
	}
}

func TestVocabularyFileEqualsTokenizerJSON(t *testing.T) {
	g := readGolden(t)
	for name, config := range map[string]string{
		"uncased":      `{"tokenizer_class":"BertTokenizer","mask_token":{"content":"[MASK]"},"never_split":null}`,
		"cased":        `{"do_lower_case":false}`,
		"accents kept": `{"tokenizer_class":"BertTokenizerFast","strip_accents":false}`,
	} {
		want := g.spec(t, name)
		var lines strings.Builder
		for _, piece := range want.Pieces() {
			lines.WriteString(piece.Text + "\r\n")
		}
		got, err := token.ParseBERTVocabulary([]byte(lines.String()), []byte(config))
		require.NoError(t, err)
		assert.Equal(t, want.Pieces(), got.Pieces(), name)
		assert.Equal(t, marshal(t, want), marshal(t, got), name)
	}
}

func TestOtherClassesAreRefused(t *testing.T) {
	for config, named := range map[string]string{
		`{"tokenizer_class":"AlbertTokenizer"}`: "AlbertTokenizer",
		`{"do_basic_tokenize":false}`:           "do_basic_tokenize",
		`{"cls_token":"<s>"}`:                   "cls_token",
	} {
		_, err := token.ParseBERTVocabulary([]byte("[UNK]\n[CLS]\n[SEP]\n"), []byte(config))
		assert.ErrorContains(t, err, named)
	}
}

func FuzzParseHuggingFace(f *testing.F) {
	for _, c := range readGolden(f).Cases {
		f.Add([]byte(c.Tokenizer))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if spec, err := token.ParseHuggingFace(file); err == nil {
			require.NotEmpty(t, load(t, spec).Windows("ﾎﾟﾝﾌﾟ（Ａ） pump", 8)[0])
		}
	})
}
