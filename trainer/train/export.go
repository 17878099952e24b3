package train

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/seen"
	"shiwake/trainer/compress"
	"shiwake/trainer/decide"
	"shiwake/trainer/job"
	"shiwake/trainer/shrink"
	"shiwake/trainer/weights"
)

// fewDevRows cannot show that a smaller model is as good.
const fewDevRows = 100

// Export returns the model file of a finished job with its dev figures, and tells log what each step
// towards it cost.
func (p *Plan) Export(ctx context.Context, outcome *job.Outcome, log io.Writer) (shrink.Trial, error) {
	teacher := shrink.Shape{Layers: len(outcome.Model.Layers), Bits: p.bits}
	if p.Job.Frozen == 0 {
		teacher.Bits = 8 // the embeddings have learned
	}
	fmt.Fprintln(log, "Shrinking. F1 on the dev rows, with the whole model first:\n  layers  bits     MB  macro F1  micro F1  rare labels")
	tried := map[shrink.Shape]shrink.Trial{}
	try := func(shape shrink.Shape) (trial shrink.Trial, err error) {
		if trial, ok := tried[shape]; ok || ctx.Err() != nil {
			return trial, ctx.Err()
		}
		if trial, err = p.finish(outcome, shape); err != nil {
			return trial, err
		}
		tried[shape] = trial
		fmt.Fprintf(log, "%8d %5d %6.1f %9.1f %9s %12s\n", shape.Layers, shape.Bits, float64(len(trial.File))/1e6, 100*trial.MacroF1, ifMeasured(trial.MicroF1), ifMeasured(trial.RareMacroF1))
		return trial, nil
	}
	chosen, err := try(teacher)
	reason := "the recipe shrinks nothing"
	switch {
	case err != nil:
	case p.fitting != nil:
		reason = "the best within --max-size"
		chosen, err = shrink.Best(p.trainedWithinBudget(teacher), try)
	case p.Job.Bare:
	case len(p.Dev.Rows) < fewDevRows:
		reason = "the dev rows are too few to judge a smaller model"
		chosen, err = try(shrink.Shape{Layers: teacher.Layers, Bits: min(teacher.Bits, 4)})
	default:
		reason = "the last as good as the whole model"
		chosen, err = shrink.Smallest(chosen, p.Job.Frozen, try)
	}
	if err != nil {
		return chosen, err
	}
	fmt.Fprintf(log, "Kept: %d layers and %d bits (%s)\n", chosen.Layers, chosen.Bits, reason)
	if !p.Job.Bare {
		chosen.Print(log)
	}
	return chosen, nil
}

func ifMeasured(f1 float64) string {
	if f1 == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", 100*f1)
}

// finish fits the decision to the dev scores of the quantized model, which are those that users get.
func (p *Plan) finish(outcome *job.Outcome, shape shrink.Shape) (t shrink.Trial, err error) {
	model := p.assemble(outcome.Model, shape)
	model.Origin.Training, t.Shape = p.record(outcome, shape), shape
	if t.File, err = encode(model); err != nil {
		return t, err
	}
	undecided, err := classifier.Load(t.File)
	if err != nil {
		return t, err
	}
	scores, err := undecided.Scores(labelled.Texts(p.Dev.Rows))
	if err != nil {
		return t, err
	}
	if p.Job.Bare {
		model.Thresholds, t.MacroF1 = p.Job.OnDev(scores).Tune()
	} else {
		t.Figures = decide.Fit(model, p.lexicon, p.train.Rows, p.Dev.Rows, scores)
	}
	if p.Job.Threshold > 0 {
		model.Thresholds = slices.Repeat([]float32{p.Job.Threshold}, p.Job.Labels)
	}
	t.File, err = encode(model)
	return t, err
}

func (p *Plan) assemble(m *weights.Model[weights.Array], shape shrink.Shape) *modelfile.Model {
	model := &modelfile.Model{
		Labels: p.labels.Names, Thresholds: slices.Repeat([]float32{0.5}, p.Job.Labels), NeverEmpty: p.Job.NeverEmpty,
		Unit: p.unit, Normalisation: normalise.Rule, Tokenizer: p.spec, Origin: p.origin,
	}
	model.Encoder, model.Head = compress.Quantize(m.Cut(shape.Layers), shape.Bits)
	return model
}

func encode(model *modelfile.Model) ([]byte, error) {
	var file bytes.Buffer
	err := modelfile.Write(&file, model)
	return file.Bytes(), err
}

// record adds to that of the model from which training started, if there was one.
func (p *Plan) record(outcome *job.Outcome, shape shrink.Shape) map[string]string {
	record := map[string]string{}
	maps.Copy(record, p.origin.Training)
	record["rows"] = fmt.Sprintf("%d to train on, %d dev", len(p.Job.Train), len(p.Job.Dev))
	record["best epoch"] = fmt.Sprint(outcome.Epoch)
	record["kept"] = fmt.Sprintf("%d layers, embeddings in %d bits", shape.Layers, shape.Bits)
	for _, setting := range describe(&p.Job) {
		record[strings.ToLower(setting[0])] = setting[1]
	}
	seen.Record(record, p.train.Rows)
	return record
}
