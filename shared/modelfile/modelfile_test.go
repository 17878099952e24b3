package modelfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

// smallModel is small enough to damage byte by byte, and its odd sizes test alignment.
func smallModel(family modelfile.Family) *modelfile.Model {
	c := modeltest.Tiny(family)
	c.Width, c.Intermediate, c.Window, c.Attention = 4, 3, 5, c.Attention[:2]
	return &modelfile.Model{
		Labels:        []string{"原因", `"<a>\`, "措置\n"},
		Thresholds:    []float32{0.5, 0.25, 0.75},
		NeverEmpty:    true,
		Unit:          modelfile.Sentence,
		Normalisation: "rule",
		Tokenizer:     []byte{1, 2, 3},
		Encoder:       *modeltest.Encoder(c, 7, 1),
		Head:          modeltest.Head(c.Width, 6, 3, 1),
		Lexicon:       modeltest.Lexicon(3, "a b"),
		Origin:        modelfile.Origin{Encoder: "random", Licence: "MIT", Training: map[string]string{"seed": "1", "method": "tmix"}},
	}
}

// edited replaces text in a file's header, and keeps the file's length field and checksum right.
func edited(t *testing.T, file []byte, old, replacement string) []byte {
	end := 8 + binary.LittleEndian.Uint64(file)
	require.Contains(t, string(file[8:end]), old)
	header := strings.Replace(string(file[8:end]), old, replacement, 1)
	result := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	result = append(append(result, header...), file[end:]...)
	modelfile.Reseal(result)
	return result
}

func TestRoundTrip(t *testing.T) {
	for _, family := range modeltest.Families {
		want := smallModel(family)
		file := modeltest.Bytes(want)
		for shift := range 4 {
			got, err := modelfile.Read(append(make([]byte, shift), file...)[shift:])
			require.NoError(t, err)
			assert.Equal(t, want, got)
			assert.Equal(t, file, modeltest.Bytes(got))
		}
	}
}

func TestAnotherReaderOpensTheFile(t *testing.T) {
	m := smallModel(modelfile.BERT)
	opened, err := safetensors.Deserialize(modeltest.Bytes(m))
	require.NoError(t, err)
	view, ok := opened.Tensor("layers.1.down.values")
	require.True(t, ok)
	assert.Equal(t, []uint64{4, 3}, view.Shape())
	want, err := binary.Append(nil, binary.LittleEndian, m.Encoder.Layers[1].Down.Values)
	require.NoError(t, err)
	assert.Equal(t, want, view.Data())
}

func TestReadAliasesTheData(t *testing.T) {
	file := modeltest.Bytes(smallModel(modelfile.BERT))
	m, err := modelfile.Read(file)
	require.NoError(t, err)
	clear(file)
	assert.Equal(t, []float32{0, 0, 0}, m.Thresholds)
}

func TestEveryChangedOrMissingByteIsNoticed(t *testing.T) {
	file := modeltest.Bytes(smallModel(modelfile.ModernBERT))
	opening := bytes.Index(file, []byte(`"checksum":"`)) + len(`"checksum":"`)
	for i := range file {
		changed := bytes.Clone(file)
		changed[i] ^= 1
		_, errChanged := modelfile.Read(changed)
		_, errCut := modelfile.Read(file[:i])
		if i < opening {
			require.Error(t, errChanged)
			require.Error(t, errCut)
			continue
		}
		require.ErrorIs(t, errChanged, modelfile.ErrDamaged, "byte %d", i)
		require.ErrorIs(t, errCut, modelfile.ErrDamaged, "cut at %d", i)
	}
	_, err := modelfile.Read(append(file, 0))
	assert.ErrorIs(t, err, modelfile.ErrDamaged)
}

func TestNewerVersion(t *testing.T) {
	file := edited(t, modeltest.Bytes(smallModel(modelfile.BERT)), `"version":"1"`, `"version":"12"`)
	_, err := modelfile.Read(file)
	require.ErrorIs(t, err, modelfile.ErrNewer)
	assert.NotErrorIs(t, err, modelfile.ErrDamaged)
	assert.ErrorContains(t, err, "format 12")
}

func TestOtherFiles(t *testing.T) {
	for _, file := range []string{"", "<!doctype html><title>Not found</title>", "\x02\x00\x00\x00\x00\x00\x00\x00{}"} {
		_, err := modelfile.Read([]byte(file))
		assert.ErrorIs(t, err, modelfile.ErrNotModel)
	}
}

func TestFalseHeadersAreRefusedCheaply(t *testing.T) {
	file := modeltest.Bytes(smallModel(modelfile.BERT))
	for _, c := range []struct{ old, replacement, message string }{
		{`"layers":"2"`, `"layers":"2000000000"`, "number of layers"},
		{`"layers":"2"`, `"layers":"-1"`, "number of layers"},
		{`"layers":"2"`, `"layers":"3"`, "layers.2.qkv.values"},
		{`"layers":"2"`, `"layers":"1"`, "no use for"},
		{`"vocabulary":"7"`, `"vocabulary":"4000000"`, "tokens.codes"},
		{`"token_bits":"4"`, `"token_bits":"5"`, "bits"},
		{`"token_bits":"4"`, `"token_bits":"2"`, "tokens.codes"},
		{`"position_bits":"8"`, `"position_bits":"0"`, "bits"},
		{`"width":"4"`, `"width":"4611686018427387904"`, "width"},
		{`"lexicon_grams":"`, `"lexicon_grams":"1000000`, "lexicon.keys"},
		{`"lexicon_weights":"`, `"lexicon_weights":"-`, "n-gram weights"},
		{`"heads":"2"`, `"heads":"0"`, "heads"},
		{`"heads":"2"`, `"heads":"3"`, "divide"},
		{`"window":"5"`, `"window":"8000"`, "positions"},
		{`"norm_epsilon":"1e-05"`, `"norm_epsilon":"NaN"`, "epsilon"},
		{`"family":"bert"`, `"family":"modernbert"`, "reach"},
		{`"pooling":"mean"`, `"pooling":"max"`, "pooling"},
		{`"unit":"sentence"`, `"unit":"word"`, "unit"},
		{`"version":"1"`, `"version":"one"`, "version"},
		{`"never_empty":"true",`, ``, "never_empty"},
		{`\"原因\",`, ``, "head.output.weight"},
		{`"data_offsets":[0,`, `"data_offsets":[4,`, "overlap"},
		{`"data_offsets":[0,`, `"data_offsets":[`, "overlap"},
		{`"dtype":"F32"`, `"dtype":"I32"`, "wrong type"},
		{`"shape":[7,4]`, `"shape":[4,7]`, "tokens.codes"},
	} {
		lying := edited(t, file, c.old, c.replacement)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := modelfile.Read(lying)
		runtime.ReadMemStats(&after)
		assert.ErrorIs(t, err, modelfile.ErrDamaged, c.replacement)
		assert.ErrorContains(t, err, c.message, c.replacement)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), c.replacement)
	}
}

func TestValuesOutOfRange(t *testing.T) {
	for name, spoil := range map[string]func(*modelfile.Model){
		"layers.1.up.values": func(m *modelfile.Model) { m.Encoder.Layers[1].Up.Values[5] = -64 },
		"thresholds":         func(m *modelfile.Model) { m.Thresholds[2] = float32(math.NaN()) },
		"positions":          func(m *modelfile.Model) { m.Encoder.Positions.Scales[0] = float32(math.Inf(-1)) },
	} {
		file := modeltest.Bytes(smallModel(modelfile.BERT))
		m, err := modelfile.Read(file)
		require.NoError(t, err)
		spoil(m) // and with it the file, which it aliases
		modelfile.Reseal(file)
		assert.ErrorContains(t, modelfile.Write(io.Discard, m), name)
		_, err = modelfile.Read(file)
		assert.ErrorIs(t, err, modelfile.ErrDamaged)
		assert.ErrorContains(t, err, name)
	}
}

func TestWriteRefusesWhatReadWould(t *testing.T) {
	for message, spoil := range map[string]func(*modelfile.Model){
		"label 2":                 func(m *modelfile.Model) { m.Labels[1] = m.Labels[0] },
		"layers.1.attention_norm": func(m *modelfile.Model) { m.Encoder.Layers[1].AttentionNorm = modelfile.Norm{} },
		"layers.0.down.values":    func(m *modelfile.Model) { m.Encoder.Layers[0].Down.Rows = 3 },
		"attention settings":      func(m *modelfile.Model) { m.Encoder.Attention[1].RopeTheta = 0 },
		"tokens.codes":            func(m *modelfile.Model) { m.Encoder.Tokens.Cols = 5 },
		"tokens.scales": func(m *modelfile.Model) {
			m.Encoder.Tokens = modelfile.NewTable([]float32{1, 2, 3, float32(math.NaN())}, 4, 2)
		},
		"even width": func(m *modelfile.Model) { m.Encoder.Heads = 4 },
	} {
		m := smallModel(modelfile.ModernBERT)
		spoil(m)
		var file bytes.Buffer
		assert.ErrorContains(t, modelfile.Write(&file, m), message)
		assert.Zero(t, file.Len())
	}
}

func TestALexiconAtOddsWithItselfIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*lexicon.Table){
		"unknown label":  func(l *lexicon.Table) { l.Labels[0] = 3 },
		"keys unsorted":  func(l *lexicon.Table) { l.Keys[1] = l.Keys[0] },
		"ends unsorted":  func(l *lexicon.Table) { l.Ends[0] = 1 << 31 },
		"end beyond all": func(l *lexicon.Table) { l.Ends[len(l.Ends)-1]++ },
		"no ends":        func(l *lexicon.Table) { l.Ends = nil },
		"no labels":      func(l *lexicon.Table) { l.Labels = nil },
		"no gains":       func(l *lexicon.Table) { l.Gains = nil },
		"no scales":      func(l *lexicon.Table) { l.Scales, l.Gains = nil, nil },
	} {
		m := smallModel(modelfile.BERT)
		spoil(&m.Lexicon)
		assert.ErrorContains(t, modelfile.Write(io.Discard, m), "lexicon", name)
	}
}

func TestLexiconBytesBoundsWhatItAdds(t *testing.T) {
	m := smallModel(modelfile.BERT)
	with, bound := len(modeltest.Bytes(m)), m.Lexicon.Bytes()
	m.Lexicon = lexicon.Table{}
	assert.LessOrEqual(t, with-len(modeltest.Bytes(m)), bound-100, "longer offsets need room too")
}

func TestRangeCheckSeesEveryValueInEveryPlace(t *testing.T) {
	const limit = modelfile.WeightLimit
	data := bytes.Repeat([]byte{limit, 256 - limit, 0xff}, 50)[3:]
	for place, kept := range data {
		for value := -128; value <= 127; value++ {
			data[place] = byte(value)
			if modelfile.Within(data) != (-limit <= value && value <= limit) {
				t.Fatalf("wrong answer for %d at %d", value, place)
			}
		}
		data[place] = kept
	}
}

func FuzzRead(f *testing.F) {
	for _, family := range modeltest.Families {
		f.Add(modeltest.Bytes(smallModel(family)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.Clone(data)
		modelfile.Reseal(data)
		m, err := modelfile.Read(data)
		if err != nil {
			known := errors.Is(err, modelfile.ErrDamaged) || errors.Is(err, modelfile.ErrNewer) || errors.Is(err, modelfile.ErrNotModel)
			require.True(t, known, err)
			return
		}
		if !m.Lexicon.Empty() {
			lexicon.New(m.Lexicon, m.Labels).Add(make([]float32, len(m.Labels)), "a b 原因")
		}
		again, err := modelfile.Read(modeltest.Bytes(m))
		require.NoError(t, err)
		require.Equal(t, m, again)
	})
}
