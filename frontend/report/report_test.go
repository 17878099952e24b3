package report

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/place"
)

var model = &Model{Labels: []string{"a", "b", "c"}, Thresholds: []float32{0.5, 0.5, 0.1}}

// labelled gives each unit of text one label, or none for NoLabel.
func labelled(text string, labels ...int) *Report {
	r := New(model)
	r.SetText(text)
	for i, label := range labels {
		scores := make([]float32, 3)
		if label != NoLabel {
			scores[label] = 1
		}
		r.Units[i].Predict(scores)
	}
	return r
}

func TestOnlyChangedSentencesNeedAPrediction(t *testing.T) {
	r := labelled("弁が漏れた。弁を交換した。", 0, 1)
	r.Units[1].Toggle(2)
	r.SetText("警報が出た。弁が漏れた。\n弁を交換した。")
	require.Len(t, r.Units, 3)
	assert.False(t, r.Units[0].Scored())
	assert.True(t, r.Units[1].Current && r.Units[2].Current)
	assert.Equal(t, []int{1, 2}, r.Units[2].Labels())
	assert.Equal(t, "弁を交換した。", r.Text[r.Units[2].Start:r.Units[2].End])
}

func TestACorrectionSurvivesATypoButNotAReplacement(t *testing.T) {
	r := labelled("軸受を新品に交喚した。", 0)
	r.Units[0].Correct([]int{1})
	r.SetText("軸受を新品に交換した。")
	assert.False(t, r.Units[0].Current)
	assert.Equal(t, []int{1}, r.Units[0].Labels())
	r.SetText("警報が発報した。")
	assert.False(t, r.Units[0].Corrected() || r.Units[0].Scored())
}

func TestEqualSentencesAreCorrectedApart(t *testing.T) {
	r := labelled("停止した。停止した。", 0, 0)
	r.Units[1].Correct([]int{1})
	r.SetText(r.Text + "以上。")
	assert.Equal(t, [][]int{{0}, {1}}, [][]int{r.Units[0].Labels(), r.Units[1].Labels()})
	r.Units[1].Revert()
	assert.Equal(t, []int{0}, r.Units[1].Labels())
}

func TestADocumentModelReadsTheTextWhole(t *testing.T) {
	r := New(&Model{WholeText: true})
	r.SetText("一つ。二つ。")
	assert.Len(t, r.Units, 1)
	r.SetText(" \n")
	assert.Empty(t, r.Units)
}

func TestScoresFollowASentenceToItsNewPlace(t *testing.T) {
	usual := slices.Repeat([][][]int{{{0}, {1}}}, 50)
	r := New(&Model{Thresholds: []float32{0.5, 0.5}, Places: place.Count(usual, 2)})
	r.SetText("一。二。")
	even := []float32{0.45, 0.45}
	r.Units[0].Predict([]float32{0.99, 0.01})
	r.Units[1].Predict(even)
	r.Place()
	assert.Equal(t, []int{1}, r.Units[1].Labels())
	r.SetText("二。")
	assert.Equal(t, []float32{0.45, 0.45}, r.Units[0].Scores)
}

func TestUnsure(t *testing.T) {
	for scores, want := range map[[3]float32]bool{
		{0.9, 0.1, 0}:    false,
		{0.6, 0.1, 0}:    true,
		{0.9, 0.4, 0}:    true,
		{0.2, 0.1, 0}:    true, // nothing reaches its threshold
		{0.9, 0.1, 0.04}: false,
		{0.9, 0.1, 0.08}: true,
	} {
		unit := labelled("文。").Units[0]
		unit.Predict(scores[:])
		assert.Equal(t, want, unit.Unsure(), scores)
		unit.Toggle(0)
		assert.False(t, unit.Unsure())
	}
}

func TestGatherDropsNothing(t *testing.T) {
	r := labelled("一。二。三。", 2, NoLabel, 0)
	r.Units[0].Toggle(0)
	headings := map[int]string{0: "A", 2: "C", NoLabel: "-"}
	assert.Equal(t, "A\n一。\n三。\n\nC\n一。\n\n-\n二。\n", PlainText(r.Gather(), func(label int) string { return headings[label] }))
}

func TestTheCaretFindsItsSentence(t *testing.T) {
	r := labelled("𠮷田。  二。")
	for caret, want := range []int{0, 0, 0, 0, 0, -1, 1, 1, 1} {
		assert.Equal(t, want, r.At(ByteOffset(r.Text, caret)), caret)
	}
}

func TestShorten(t *testing.T) {
	assert.Equal(t, "軸受", Shorten("軸受", 2))
	assert.Equal(t, "軸…", Shorten("軸受", 1))
}
