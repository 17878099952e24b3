package shrink

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSmallestStopsAtTheFirstLossOnAnyFigure(t *testing.T) {
	teacher := Trial{Shape: Shape{6, 8}}
	teacher.MacroF1, teacher.MicroF1, teacher.RareMacroF1 = 0.8, 0.9, 0.4
	smallest := func(lose func(*Trial)) Shape {
		best, err := Smallest(teacher, 2, func(s Shape) (Trial, error) {
			trial := teacher
			trial.Shape = s
			lose(&trial)
			return trial, nil
		})
		require.NoError(t, err)
		return best.Shape
	}
	require.Equal(t, Shape{2, 2}, smallest(func(t *Trial) { t.MacroF1 -= 0.009 }))
	require.Equal(t, Shape{6, 8}, smallest(func(t *Trial) { t.RareMacroF1 -= 0.011 }))

	teacher.Rows, teacher.LogLoss = 140, 200
	lessSure := func(t *Trial) { t.LogLoss += 1.5 * float64(6-t.Layers) }
	require.Equal(t, Shape{5, 2}, smallest(lessSure), "on few rows, the same F1 is not enough")
	teacher.Rows = 2000
	require.Equal(t, Shape{2, 2}, smallest(lessSure))

	require.Equal(t, Shape{5, 3}, smallest(func(t *Trial) {
		if t.Layers == 4 || t.Bits == 2 {
			t.MicroF1 = 0.5
		}
	}))
}

func TestFittingKeepsOnlyShapesThatNoOtherBeats(t *testing.T) {
	size := func(s Shape) int { return 10*s.Layers + 6*s.Bits }
	require.Equal(t, []Shape{{3, 2}, {2, 4}}, Fitting(Shape{9, 8}, 45, size))
	require.Equal(t, []Shape{{2, 3}}, Fitting(Shape{2, 3}, 1000, size))
	require.Empty(t, Fitting(Shape{9, 8}, 11, size))
}
