// Package shrink chooses, by their F1 on the dev rows, among a trained model's smaller shapes.
package shrink

import (
	"cmp"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/trainer/decide"
)

const (
	// tolerance is the dev F1 that the default may give up for a smaller model.
	tolerance = 0.01
	// F1 on fewer than tellingRows often hides a loss of several points, which the log loss shows.
	tellingRows = 1000
)

// Shape is how many layers a model keeps, and how many bits its token embeddings.
type Shape struct{ Layers, Bits int }

// Trial is a shape's model file, with its F1 on the dev rows.
type Trial struct {
	Shape
	decide.Figures
	File []byte
}

// Try builds and measures a shape.
type Try func(Shape) (Trial, error)

func (t Trial) matches(teacher Trial) bool {
	if t.Rows < tellingRows && teacher.Beats(t.Quality) {
		return false
	}
	return min(t.MacroF1-teacher.MacroF1, t.MicroF1-teacher.MicroF1, t.RareMacroF1-teacher.RareMacroF1) >= -tolerance
}

// Smallest shrinks the teacher while it stays within the tolerance: to 4 bits, then layer by layer
// down to the shallowest student, then to fewer bits. Each kind of step ends at its first failure,
// since a smaller shape that passes after that is likely to have been lucky.
func Smallest(teacher Trial, shallowest int, try Try) (Trial, error) {
	best := teacher
	for _, next := range []func(Shape) (Shape, bool){
		func(s Shape) (Shape, bool) { return Shape{s.Layers, 4}, s.Bits > 4 },
		func(s Shape) (Shape, bool) { return Shape{s.Layers - 1, s.Bits}, s.Layers > shallowest },
		func(s Shape) (Shape, bool) { return Shape{s.Layers, s.Bits - 1}, s.Bits > 2 && s.Bits <= 4 },
	} {
		for shape, exists := next(best.Shape); exists; shape, exists = next(best.Shape) {
			trial, err := try(shape)
			if err != nil {
				return best, err
			}
			if !trial.matches(teacher) {
				break
			}
			best = trial
		}
	}
	return best, nil
}

// Best tries every shape. Among equals the earlier wins.
func Best(shapes []Shape, try Try) (Trial, error) {
	trials := make([]Trial, len(shapes))
	for i, shape := range shapes {
		var err error
		if trials[i], err = try(shape); err != nil {
			return Trial{}, err
		}
	}
	return slices.MaxFunc(trials, func(a, b Trial) int { return cmp.Compare(a.MacroF1+a.MicroF1, b.MacroF1+b.MicroF1) }), nil
}

// Fitting lists the shapes up to the largest that fit a budget and that no other fitting one beats
// in both layers and bits, the deepest first.
func Fitting(largest Shape, budget int, size func(Shape) int) (shapes []Shape) {
	for _, bits := range slices.Backward(modelfile.TableBits) {
		shape := Shape{largest.Layers, bits}
		for shape.Layers >= 0 && size(shape) > budget {
			shape.Layers--
		}
		if bits <= largest.Bits && shape.Layers >= 0 && (shapes == nil || shape.Layers > shapes[0].Layers) {
			shapes = slices.Insert(shapes, 0, shape)
		}
	}
	return shapes
}
