package token_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/ipadic"
	"shiwake/shared/token"
)

// readJapanese has BertJapaneseTokenizer's ids, by sub-word type. They differ wherever word splits
// do. `bench/tokens/mecab.py --golden` rewrites it.
func readJapanese(t testing.TB) golden { return readGoldenFile(t, "testdata/japanese.json.gz") }

func TestJapaneseIDsEqualTransformers(t *testing.T) { checkIDs(t, readJapanese(t)) }

func TestJapaneseSubsetKeepsTheCut(t *testing.T) {
	g := readJapanese(t)
	checkSubsets(t, g, g.Texts[:3])
}

func TestOnlyWordPieceCarriesTheDictionaryAndItsNotice(t *testing.T) {
	g := readJapanese(t)
	for name, carries := range map[string]bool{"wordpiece": true, "character": false} {
		binary := marshal(t, g.spec(t, name))
		assert.Equal(t, carries, token.NeedsMeCab(binary), name)
		assert.Equal(t, carries, bytes.Contains(binary, []byte(ipadic.Notice)), name)
	}
	assert.False(t, token.NeedsMeCab(nil))
}

// MeCab itself stops reading at U+0000.
func TestMeCabReadsOnAfterAZero(t *testing.T) {
	g := readJapanese(t)
	tokenizer := load(t, g.spec(t, "wordpiece"))
	assert.Subset(t, tokenizer.Encode(nil, "軸受\x00摩耗"), tokenizer.Encode(nil, "摩耗"))
}

func TestOtherJapaneseTokenizersAreRefused(t *testing.T) {
	const mecab = `"word_tokenizer_type":"mecab",`
	for settings, named := range map[string]string{
		`"tokenizer_class":"BertJapaneseTokenizer"`:                                          `"basic"`,
		`"word_tokenizer_type":"sudachi"`:                                                    `"sudachi"`,
		`"word_tokenizer_type":"jumanpp"`:                                                    `"jumanpp"`,
		mecab + `"tokenizer_class":"DistilBertJapaneseTokenizer"`:                            "DistilBertJapaneseTokenizer",
		mecab + `"mecab_kwargs":{"mecab_dic":"unidic"}`:                                      `"unidic"`,
		mecab + `"mecab_kwargs":{"mecab_dic":"unidic_lite"}`:                                 `"unidic_lite"`,
		mecab + `"mecab_kwargs":{"mecab_dic":null}`:                                          "system's own",
		mecab + `"mecab_kwargs":{"mecab_dic":null,"mecab_option":"-d mecab-ipadic-neologd"}`: "neologd",
		mecab + `"mecab_kwargs":{"normalize_text":false}`:                                    "normalize_text",
		mecab + `"subword_tokenizer_type":"sentencepiece"`:                                   `"sentencepiece"`,
		mecab + `"do_lower_case":true`:                                                       "do_lower_case",
	} {
		_, err := token.ParseBERTVocabulary([]byte("[UNK]\n[CLS]\n[SEP]\n"), []byte("{"+settings+"}"))
		assert.ErrorContains(t, err, named)
	}
}

// tinyMeCab is the binary form of a tokenizer with a dictionary of three words.
func tinyMeCab(t testing.TB) []byte {
	spec, err := token.ParseBERTVocabulary([]byte("[UNK]\n[CLS]\n[SEP]\nポンプ\nが\n"), []byte(`{"word_tokenizer_type":"mecab","subword_tokenizer_type":"character"}`))
	require.NoError(t, err)
	cheap, dear := []ipadic.Entry{{Context: 1, Cost: -5}}, []ipadic.Entry{{Cost: 90}, {Context: 1, Cost: 80}}
	return marshal(t, spec.WithMeCab(&ipadic.Dictionary{
		Words: map[string][]ipadic.Entry{"ポン": dear, "ポンプ": cheap, "が": cheap}, Contexts: 2, Links: []int16{0, 1, 2, 3},
		Classes: []ipadic.Class{{Kinds: 1, Whole: true, Entries: dear}, {Kinds: 2, Always: true, Longest: 2, Entries: dear}},
		ClassOf: slices.Concat(make([]uint8, 0x100), bytes.Repeat([]uint8{1}, 0xFF00)),
	}))
}

func TestADamagedDictionary(t *testing.T) {
	binary := tinyMeCab(t)
	tokenizer, err := token.Load(binary)
	require.NoError(t, err)
	require.Equal(t, []int32{3, 4, 0}, tokenizer.Encode(nil, "ポンプが pump"))
	for at := range binary {
		_, err := token.Load(binary[:at])
		require.ErrorContains(t, err, "damaged", "cut to %d bytes", at)
		for bit := range 8 {
			changed := slices.Clone(binary)
			changed[at] ^= 1 << bit
			checkLoad(t, changed, "ポンプが𠮷 pump")
		}
	}
}

// The rate of each must not fall as the size grows.
func BenchmarkMeCab(b *testing.B) {
	tokenizer := load(b, readJapanese(b).spec(b, "wordpiece"))
	for kind, unit := range map[string]string{"prose": "軸受の摩耗が原因のため、ベアリングを交換した。", "one word": "ヌ", "spaces": " "} {
		for label, size := range map[string]int{"100B": 100, "1MB": 1e6} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(kind+"/"+label, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					tokenizer.Encode(nil, text)
				}
			})
		}
	}
}
