package classifier_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

func mustLoad(t testing.TB, m *modelfile.Model) *classifier.Classifier {
	c, err := classifier.Load(modeltest.Bytes(m))
	require.NoError(t, err)
	return c
}

func classifyOne(t testing.TB, c *classifier.Classifier, text string, o classifier.Options) classifier.Result {
	results, err := c.Classify([]string{text}, o)
	require.NoError(t, err)
	require.Len(t, results, 1)
	return results[0]
}

func TestLoadRefusesPartsThatDoNotFit(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*modelfile.Model)
		want  error
	}{
		"another rule":   {func(m *modelfile.Model) { m.Normalisation = "future" }, modelfile.ErrNewer},
		"cut tokenizer":  {func(m *modelfile.Model) { m.Tokenizer = m.Tokenizer[:40] }, modelfile.ErrDamaged},
		"few embeddings": {func(m *modelfile.Model) { m.Encoder = *modeltest.Encoder(m.Encoder.Config, 9, 1) }, modelfile.ErrDamaged},
	} {
		m := modeltest.Model(modelfile.BERT)
		c.spoil(m)
		_, err := classifier.Load(modeltest.Bytes(m))
		assert.ErrorIs(t, err, c.want, name)
	}
}

func TestOpenNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cut.safetensors")
	require.NoError(t, os.WriteFile(path, modeltest.Bytes(modeltest.Model(modelfile.BERT))[:9000], 0o600))
	_, err := classifier.Open(path)
	assert.ErrorIs(t, err, modelfile.ErrDamaged)
	assert.ErrorContains(t, err, path)
}

func TestInfoIsACopy(t *testing.T) {
	c := mustLoad(t, modeltest.Model(modelfile.BERT))
	info := c.Info()
	info.Labels[0], info.Thresholds[0] = "changed", 0
	assert.Equal(t, "状況", c.Info().Labels[0])
	assert.Equal(t, float32(0.5), c.Info().Thresholds[0])
}

func TestTooLong(t *testing.T) {
	c := mustLoad(t, modeltest.Model(modelfile.BERT))
	texts := []string{"short", strings.Repeat("a", classifier.MaxTextBytes+1)}
	_, err := c.Classify(texts, classifier.Options{})
	assert.ErrorIs(t, err, classifier.ErrTooLong)
	assert.ErrorContains(t, err, "text 2")
	_, err = c.Scores(texts)
	assert.ErrorIs(t, err, classifier.ErrTooLong)
}

func TestOverflowingWeightsAreAnError(t *testing.T) {
	m := modeltest.Model(modelfile.BERT)
	for i := range m.Head.Hidden.Weight {
		m.Head.Hidden.Weight[i] = 3e38
	}
	_, err := mustLoad(t, m).Classify([]string{"ポンプが停止した。"}, classifier.Options{})
	assert.ErrorIs(t, err, modelfile.ErrDamaged)
}

func TestOpenReadsAFileOfSeveralHugePages(t *testing.T) {
	m := modeltest.Model(modelfile.BERT)
	m.Origin.Training["padding"] = strings.Repeat("x", 5<<20)
	c, err := classifier.OpenFS(fstest.MapFS{"model": {Data: modeltest.Bytes(m)}}, "model")
	require.NoError(t, err)
	assert.Equal(t, classifyOne(t, mustLoad(t, m), "停止。", classifier.Options{}), classifyOne(t, c, "停止。", classifier.Options{}))
}
