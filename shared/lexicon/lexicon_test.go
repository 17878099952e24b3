package lexicon_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/normalise"
)

func masses(text string, lead bool) map[uint32]float64 {
	all := map[uint32]float64{}
	lexicon.Grams(text, lead, func(key uint32, mass float32) { all[key] += float64(mass) })
	return all
}

func evidence(t lexicon.Table, labels []string, text string) (all []lexicon.Evidence) {
	lexicon.New(t, labels).Weigh(normalise.Text(text), func(e []lexicon.Evidence) { all = slices.Clone(e) })
	return all
}

var atom = regexp.MustCompile(`[a-zé]+|[0-9]+|\S`)

// spelledMasses lists n-grams as docs/model-file.md describes them, by their spelling.
func spelledMasses(text string) map[string]float64 {
	all, atoms := map[string]float64{}, append(atom.FindAllString(strings.ToLower(text), -1), "<end>")
	isWord := regexp.MustCompile(`^[a-zé0-9]`).MatchString
	for i, first := range atoms {
		if letters := []rune(first); len(letters) >= 4 && first[0] >= 'a' {
			all["stem "+string(letters[:4])]++
		}
		spelling, length := "", 0
		for n, next := range atoms[i:] {
			if length += 2; isWord(next) {
				length++
			}
			if length > 7 {
				break
			}
			spelling += " " + regexp.MustCompile(`[0-9]+`).ReplaceAllString(next, "0")
			if all[spelling] += 0.25; n == 0 && isWord(next) {
				all[spelling] += 0.75
			}
		}
	}
	return all
}

func sortedValues[K comparable](m map[K]float64) (values []float64) {
	for _, v := range m {
		values = append(values, v)
	}
	slices.Sort(values)
	return values
}

func TestGramsAreThoseDocumented(t *testing.T) {
	for _, text := range []string{"", "a", "ポンプ2台とポンプ10台のPump弁を交換した。", "Pumps, pumping; the pump's café. The ES6 pump a b, b a"} {
		assert.Equal(t, sortedValues(spelledMasses(text)), sortedValues(masses(text, false)), text)
	}
}

// A change here makes every saved lexicon useless, so it needs a new format version.
func TestHashesStayTheSame(t *testing.T) {
	var sum uint32
	for key := range masses("Pump 2台を交換。", false) {
		sum += key
	}
	assert.Equal(t, uint32(0xa610e857), sum)
}

func TestADocumentsFirstWordsCountMore(t *testing.T) {
	filler := strings.Repeat(" a ", 500)
	for key := range masses("b", false) {
		if first := masses("b"+filler+"a", true)[key]; masses("b a", false)[key] == 1 {
			assert.InDelta(t, 9, first, 1e-6)
			assert.InDelta(t, 1, masses(filler+"b a", true)[key], 0.1)
			return
		}
	}
	t.Fatal("the word has no n-gram of its own")
}

func TestMarginsFollowTheFormula(t *testing.T) {
	labels := strings.Split("abcde", "")
	table := modeltest.Lexicon(len(labels), "軸受の摩耗が原因のため交換した。", "the bearing was worn")
	text := "軸受を交換し、軸受を点検した。the bearings"
	all, total := masses(text, false), 0.0
	for _, mass := range all {
		total += mass
	}
	want, at := make([]float64, len(labels)), uint32(0)
	for i, key := range table.Keys {
		for ; at < table.Ends[i]; at++ {
			label := table.Labels[at]
			want[label] += math.Sqrt(all[key]/total) * float64(table.Weights[at]) * float64(table.Scales[label])
		}
	}
	for label, e := range evidence(table, labels, text) {
		require.NotZero(t, want[label])
		assert.InDelta(t, want[label], e[lexicon.Margin], 1e-5)
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		label, text string
		name, parts float32
	}{
		{"Node.js", "ＮＯＤＥＪＳの新版", 1, 0},
		{"ReleaseNote", "the release notes.", 1, 0},
		{"Tools", "a tool", 1, 0},
		{"CSS", "CSS3", 1, 0},
		{"ｶﾞｽ漏れ", "配管でガス漏れがあった", 1, 0},
		{"R&D", "the R & D budget", 1, 0},
		{"ES6", "ES60", 0, 1},
		{"tin", "a meeting in time", 0, 0},
		{"Go", "a good day", 0, 0},
		{"i", "it is", 0, 0},
		{"soy-oil", "soybean exports", 0, 0.5},
		{"soy-oil", "oil from soy, and oil", 0, 1},
		{"地震・津波", "津波の恐れ", 0, 0.5},
		{"++", "C++", 0, 0},
		{strings.Repeat("あ", 100), strings.Repeat("あ", 200), 0, 0},
	} {
		got := evidence(lexicon.Table{Scales: []float32{0, 0}}, []string{"zzz", c.label}, c.text)
		assert.Equal(t, []lexicon.Evidence{{}, {lexicon.Name: c.name, lexicon.Parts: c.parts}}, got, "%s in %s", c.label, c.text)
	}
}

func TestRelabelScalesWhatEachLabelGot(t *testing.T) {
	const text = "the pump and the valve"
	table, before, after := modeltest.Lexicon(3, text), make([]float32, 3), make([]float32, 3)
	lexicon.New(table, []string{"pump", "pipe", "valve"}).Add(before, text)
	relabelled := table.Relabel([]int{2, -1, 0}, []float32{0.5, 1, -2})
	require.True(t, relabelled.Valid(3))
	lexicon.New(relabelled, []string{"valve", "the", "pump"}).Add(after, text)
	assert.InDeltaSlice(t, []float32{0.5 * before[2], 0, -2 * before[0]}, after, 1e-6)
	assert.Zero(t, table.Relabel([]int{-1}, []float32{1}))
}

func BenchmarkAdd(b *testing.B) {
	const sentence = "定期点検中に冷却水ポンプの軸受から異音がしたため、分解して調べたところ摩耗が見つかった。"
	for _, labels := range [][]string{{"状況", "原因", "措置", "その他"}, strings.Fields(strings.Repeat("ポンプ valve ", 250))} {
		l, logits := lexicon.New(modeltest.Lexicon(len(labels), sentence), labels), make([]float32, len(labels))
		b.Run(strconv.Itoa(len(labels))+"-labels", func(b *testing.B) {
			for b.Loop() {
				l.Add(logits, sentence)
			}
		})
	}
}
