package lexical

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/labelled"
	"shiwake/shared/lexicon"
	"shiwake/shared/table"
)

// articles are random kanji with a Zipf distribution. Each has two labels, and a clue to each.
func articles(n, length, labels int, seed uint64) (names []string, rows []table.Row) {
	for label := range labels {
		names = append(names, fmt.Sprint("label ", label))
	}
	r := rand.New(rand.NewPCG(seed, 0))
	kanji := rand.NewZipf(r, 1.3, 3, 2000)
	for range n {
		var text strings.Builder
		var row table.Row
		for range 2 {
			for range length / 2 {
				text.WriteRune('一' + rune(kanji.Uint64()))
			}
			label := r.IntN(labels)
			text.WriteString(strings.Repeat(string('間'+rune(label)), 3))
			row.Labels = append(row.Labels, names[label])
		}
		row.Text = text.String()
		rows = append(rows, row)
	}
	return names, rows
}

func TestCluesAreLearnedWithinAnySize(t *testing.T) {
	labels, rows := articles(400, 30, 8, 1)
	_, unseen := articles(50, 30, 8, 2)
	for _, size := range []int{2000, 20_000, 1 << 30} {
		words := Train(labels, rows, size)
		require.True(t, words.Valid(len(labels)))
		assert.LessOrEqual(t, words.Bytes(), size)
		l := lexicon.New(words, labels)
		for _, row := range unseen {
			l.Weigh(row.Text, func(evidence []lexicon.Evidence) {
				for label, e := range evidence {
					require.Equal(t, slices.Contains(row.Labels, labels[label]), e[lexicon.Margin] > 0.7, "%d bytes", size)
				}
			})
		}
	}
	assert.Zero(t, Train(labels, rows, 100))
}

func TestAnEarlierTableHoldsWhereTheRowsAreSilent(t *testing.T) {
	labels := []string{"a", "b"}
	rows := func(a, b string) []table.Row {
		return slices.Repeat([]table.Row{{Text: a, Labels: labels[:1]}, {Text: b, Labels: labels[1:]}}, 20)
	}
	margin := func(words lexicon.Table, text string) (ofA float32) {
		lexicon.New(words, labels).Weigh(text, func(e []lexicon.Evidence) { ofA = e[0][lexicon.Margin] })
		return ofA
	}
	earlier := Train(labels, slices.Concat(rows("pump", "valve"), rows("fan", "pipe")), 1<<20)
	later := TrainFrom(t.Context(), earlier, labels, rows("valve", "pump"), 1<<20)
	assert.InEpsilon(t, startShare*margin(earlier, "fan"), margin(later, "fan"), 0.1)
	assert.Greater(t, margin(later, "valve"), float32(1.5))
	assert.Less(t, margin(later, "pump"), float32(0.5))
}

// At the optimum of ½‖w‖² + C Σ max(0, 1 − y(w·x − 1))², w is 2C Σ y·x times each row's shortfall.
func TestSolverReachesThePrimalOptimum(t *testing.T) {
	_, rows := articles(200, 30, 8, 1)
	var positives []int
	for i, row := range rows {
		if slices.Contains(row.Labels, "label 0") || i%25 == 0 {
			positives = append(positives, i)
		}
	}
	m := newMatrix(labelled.Texts(rows), false, nil)
	w := newSolver(m).solve(positives, nil)
	want := make([]float32, len(w))
	for i, row := range m.rows {
		sign, output := float32(-1), float32(-1)
		if slices.Contains(positives, i) {
			sign = 1
		}
		for _, cell := range row.cells {
			output += w[cell>>valueBits] * float32(cell&maxValue) * row.scale
		}
		for _, cell := range row.cells {
			want[cell>>valueBits] += max(0, 1-sign*output) / ridge * sign * float32(cell&maxValue) * row.scale
		}
	}
	assert.InDeltaSlice(t, want, w, 0.05*float64(slices.Max(w)))
}

func TestTheTableIsTheSameOnAnyNumberOfCores(t *testing.T) {
	labels, rows := articles(200, 30, 8, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := Train(labels, rows, 10_000)
	runtime.GOMAXPROCS(5)
	assert.Equal(t, want, Train(labels, rows, 10_000))
}

func TestWhatOneRowAloneSaysStaysOut(t *testing.T) {
	rows := []table.Row{{Text: "pump secret", Labels: []string{"a"}}, {Text: "pump stopped", Labels: []string{"a"}}, {Text: ""}}
	words := Train([]string{"a", "unused"}, rows, 1<<20)
	require.True(t, words.Valid(2))
	known := func(word string) (n int) {
		lexicon.NewVocabulary(words.Keys, false).NewCounter().Count(word, func(int, float32) { n++ })
		return n
	}
	assert.Equal(t, known("unseen"), known("secret"))
	assert.Greater(t, known("pump"), known("unseen"))
}

func BenchmarkTrain(b *testing.B) {
	for _, c := range []struct{ rows, length, labels int }{{8000, 130, 500}, {48_000, 1000, 1052}} {
		b.Run(fmt.Sprintf("%dx%d", c.rows, c.labels), func(b *testing.B) {
			labels, rows := articles(c.rows, c.length, c.labels, 1)
			for b.Loop() {
				Train(labels, rows, 1<<30)
			}
		})
	}
}
