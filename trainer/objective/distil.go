package objective

import (
	"slices"

	"shiwake/trainer/torch"
)

// distil adds the mean loss of the students, which leave the teacher's layers early. Above the mix a
// student sees the teacher's input, and learns its scores: alone on unlabelled rows, and averaged with
// the targets on labelled ones. Below the mix it learns the unmixed targets.
func distil(s *torch.Scope, p part, belowMix, aboveMix []torch.Tensor, teacher torch.Tensor, targets [][]float32, add func(torch.Tensor, float64)) {
	students := float64(len(belowMix) + len(aboveMix))
	if students == 0 {
		return
	}
	labelled, all := p.ownLabelled, len(targets)
	taught := slices.Collect(slices.Chunk(teacher.Sigmoid().Values(), len(targets[0])))
	for row, y := range targets[:labelled] {
		for label := range y {
			taught[row][label] = (taught[row][label] + y[label]) / 2
		}
	}
	learn := func(student torch.Tensor, from, to int, y [][]float32, share float64) {
		if from < to {
			add(crossEntropy(s, student.Slice(from, to), y[from:to]), share/students)
		}
	}
	for _, student := range belowMix {
		learn(student, 0, labelled, p.Targets, p.labelledShare)
	}
	for _, student := range aboveMix {
		learn(student, 0, labelled, taught, p.labelledShare)
		learn(student, labelled, all, taught, p.unlabelledShare*p.Ramp)
	}
}
