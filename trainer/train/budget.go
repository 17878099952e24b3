package train

import (
	"fmt"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/trainer/shrink"
)

// lexiconBytes is the most that the lexical part may take.
func lexiconBytes(budget ByteSize) int {
	const most = 3e6
	if budget == 0 {
		return most
	}
	return min(int(budget/8), most)
}

// fitBudget lists the shapes that --max-size allows. Sizes are known before training, so a budget
// that is too small is refused at once.
func (p *Plan) fitBudget(o Options) error {
	model := p.Job.Model
	layers := min(*o.withRecipe(&p.Job, len(model.Layers)).Layers, len(model.Layers))
	measured := map[shrink.Shape]int{}
	for _, bits := range modelfile.TableBits {
		measured[shrink.Shape{Bits: bits}] = 0
	}
	oneLayer, smallest := shrink.Shape{Layers: min(layers, 1), Bits: 2}, shrink.Shape{Bits: 2}
	measured[oneLayer] = 0
	for shape := range measured {
		file, err := encode(p.assemble(model, shape))
		if err != nil {
			return err
		}
		measured[shape] = len(file)
	}
	// The rest is the record of the training, the places, and norms that a first layer may lack.
	rest := p.lexicon.Bytes() + 4096 + 200*p.Job.Labels + 8*layers*model.Width
	size := func(s shrink.Shape) int {
		return measured[shrink.Shape{Bits: s.Bits}] + s.Layers*(measured[oneLayer]-measured[smallest]) + rest
	}
	if p.fitting = shrink.Fitting(shrink.Shape{Layers: layers, Bits: 8}, int(o.MaxSize), size); p.fitting == nil {
		return fmt.Errorf("--max-size is too small: with this encoder, the smallest model has %.2f MB", float64(size(smallest))/1e6+0.005)
	}
	return nil
}

// trainedWithinBudget leaves out shapes without a student, and bits that the embeddings never had.
func (p *Plan) trainedWithinBudget(teacher shrink.Shape) (shapes []shrink.Shape) {
	for _, shape := range p.fitting {
		shape.Bits = min(shape.Bits, teacher.Bits)
		if shape.Layers >= p.Job.Frozen && !slices.ContainsFunc(shapes, func(deeper shrink.Shape) bool { return deeper.Bits == shape.Bits }) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}
