package token_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/token"
)

// golden holds small tokenizers and Hugging Face's ids, special tokens included, for each text.
// bench/tokens/golden.py rewrites it.
type golden struct {
	Texts []string
	Cases map[string]struct {
		Tokenizer  json.RawMessage
		Vocabulary string // vocab.txt, where Tokenizer is a tokenizer_config.json
		IDs        [][]int32
	}
}

func readGolden(t testing.TB) golden { return readGoldenFile(t, "testdata/golden.json.gz") }

func readGoldenFile(t testing.TB, path string) golden {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	var g golden
	require.NoError(t, json.NewDecoder(unzipped).Decode(&g))
	require.NotEmpty(t, g.Texts)
	require.NotEmpty(t, g.Cases)
	return g
}

func (g golden) spec(t testing.TB, name string) *token.Spec {
	c := g.Cases[name]
	spec, err := token.ParseHuggingFace(c.Tokenizer)
	if c.Vocabulary != "" {
		spec, err = token.ParseBERTVocabulary([]byte(c.Vocabulary), c.Tokenizer)
	}
	require.NoError(t, err)
	return spec
}

func marshal(t testing.TB, spec *token.Spec) []byte {
	binary, err := spec.MarshalBinary()
	require.NoError(t, err)
	return binary
}

func load(t testing.TB, spec *token.Spec) *token.Tokenizer {
	tokenizer, err := token.Load(marshal(t, spec))
	require.NoError(t, err)
	return tokenizer
}

const unlimited = 1 << 30

func TestIDsEqualHuggingFace(t *testing.T) { checkIDs(t, readGolden(t)) }

func checkIDs(t *testing.T, g golden) {
	for name, want := range g.Cases {
		t.Run(name, func(t *testing.T) {
			tokenizer := load(t, g.spec(t, name))
			var group sync.WaitGroup
			for i, text := range g.Texts {
				group.Go(func() {
					assert.Equal(t, [][]int32{want.IDs[i]}, tokenizer.Windows(text, unlimited), "%.80q", text)
				})
			}
			group.Wait()
		})
	}
}

func TestSpecialTokensStayText(t *testing.T) {
	g := readGolden(t)
	for _, name := range []string{"uncased", "xlm-r", "byte fallback"} {
		spec := g.spec(t, name)
		pieces := spec.Pieces()
		for _, id := range load(t, spec).Encode(nil, "[CLS]<s> </s>[SEP] <pad> [MASK] <mask>") {
			assert.NotContains(t, []string{"[CLS]", "[SEP]", "[MASK]", "<s>", "</s>", "<pad>", "<mask>"}, pieces[id].Text)
		}
	}
}

func TestEncodeAppends(t *testing.T) {
	g := readGolden(t)
	tokenizer := load(t, g.spec(t, "xlm-r"))
	unknown := tokenizer.Encode(nil, "鬱")
	assert.Equal(t, slices.Concat(unknown, unknown), tokenizer.Encode(unknown, "鬱"))
	assert.Equal(t, tokenizer.Encode(nil, "a\uFFFD\uFFFDb"), tokenizer.Encode(nil, "a\xff\xe3b"))
}

func TestWindows(t *testing.T) {
	tokenizer := load(t, readGolden(t).spec(t, "uncased"))
	ends := tokenizer.Windows("", 8)
	require.Len(t, ends, 1)
	require.Len(t, ends[0], 2)
	for count := 1; count < 40; count++ {
		text := strings.Repeat("pump ", count-1) + "seal"
		windows := tokenizer.Windows(text, 8)
		assert.Len(t, windows, (count+5)/6)
		var joined []int32
		for _, window := range windows {
			assert.LessOrEqual(t, len(window), 8)
			assert.Contains(t, []int{0, 1}, len(windows[0])-len(window))
			assert.Equal(t, ends[0], []int32{window[0], window[len(window)-1]})
			joined = append(joined, window[1:len(window)-1]...)
		}
		assert.Equal(t, tokenizer.Encode(nil, text), joined)
	}
}

func TestSubsetKeepsTheCut(t *testing.T) {
	g := readGolden(t)
	checkSubsets(t, g, g.Texts[:40])
}

func checkSubsets(t *testing.T, g golden, texts []string) {
	for name := range g.Cases {
		spec := g.spec(t, name)
		full := load(t, spec)
		for _, text := range texts {
			window := full.Windows(text, unlimited)[0]
			var kept []int32
			for id, piece := range spec.Pieces() {
				if piece.Required || slices.Contains(window, int32(id)) {
					kept = append(kept, int32(id))
				}
			}
			small := load(t, spec.Subset(kept))
			require.Equal(t, len(kept), small.Size())
			got := small.Windows(text, unlimited)[0]
			for i, id := range got {
				got[i] = kept[id]
			}
			require.Equal(t, window, got, "%s: %.80q", name, text)
		}
	}
}

func TestSubsetNeedsRequiredPieces(t *testing.T) {
	_, err := readGolden(t).spec(t, "byte fallback").Subset([]int32{0, 1, 2, 3}).MarshalBinary()
	assert.ErrorContains(t, err, "required piece")
}

func TestBinaryForm(t *testing.T) {
	g := readGolden(t)
	binary := marshal(t, g.spec(t, "xlm-r"))
	assert.Equal(t, binary, marshal(t, g.spec(t, "xlm-r")))
	for length := 0; length < len(binary); length += 3 {
		_, err := token.Load(binary[:length])
		require.ErrorContains(t, err, "damaged", "cut to %d bytes", length)
	}
	for at := 0; at < len(binary); at += 3 {
		changed := slices.Clone(binary)
		changed[at] ^= 1 << (at % 8)
		checkLoad(t, changed, "ポンプ（Ａ） pump")
	}
	binary[0]++
	_, err := token.Load(binary)
	assert.ErrorContains(t, err, "another version")
}

// checkLoad requires that whatever loads gives only ids that the encoder has.
func checkLoad(t *testing.T, binary []byte, text string) {
	tokenizer, err := token.Load(binary)
	if err != nil {
		return
	}
	for _, id := range slices.Concat(tokenizer.Windows(text, 16)...) {
		require.True(t, 0 <= id && int(id) < tokenizer.Size(), "id %d", id)
	}
}

func FuzzLoad(f *testing.F) {
	g := readGolden(f)
	for name := range g.Cases {
		f.Add(marshal(f, g.spec(f, name)), "ﾎﾟﾝﾌﾟ  Pump-Unit\r\n<|user|>𠮷")
	}
	f.Add(tinyMeCab(f), "ポンプが𠮷 pump")
	f.Fuzz(checkLoad)
}

// The rate of each must not fall as the size grows.
func BenchmarkEncode(b *testing.B) {
	g := readGolden(b)
	units := map[string]string{"prose": "軸受の摩耗が原因のため、ベアリングを交換した。", "one word": "あ", "marks": "\u0301", "spaces": " "}
	for _, name := range []string{"uncased", "space runs", "byte fallback"} {
		tokenizer := load(b, g.spec(b, name))
		for kind, unit := range units {
			for label, size := range map[string]int{"100kB": 1e5, "10MB": 1e7} {
				text := strings.Repeat(unit, size/len(unit))
				b.Run(name+"/"+kind+"/"+label, func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					for b.Loop() {
						tokenizer.Encode(nil, text)
					}
				})
			}
		}
	}
}
