package train

import (
	"bytes"
	"fmt"
	"slices"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/trainer/compress"
	"shiwake/trainer/dataset"
	"shiwake/trainer/job"
	"shiwake/trainer/metrics"
)

// Export returns the model file of a finished job. Its thresholds are chosen on the dev scores of
// the quantized model, which are the scores that users will get.
func (p *Plan) Export(outcome *job.Outcome) ([]byte, error) {
	model := &modelfile.Model{
		Labels: p.labels.Names, Thresholds: slices.Repeat([]float32{0.5}, p.Job.Labels), NeverEmpty: p.Job.NeverEmpty,
		Unit: p.unit, Normalisation: normalise.Rule, Tokenizer: p.spec,
		Origin: modelfile.Origin{Encoder: p.source.Name, Licence: p.source.Licence(), Training: p.record(outcome)},
	}
	model.Encoder, model.Head = compress.Quantize(outcome.Model)
	file, err := encode(model)
	if err != nil {
		return nil, err
	}
	untuned, err := classifier.Load(file)
	if err != nil {
		return nil, err
	}
	scores, err := untuned.Scores(dataset.Texts(p.Dev))
	if err != nil {
		return nil, err
	}
	model.Thresholds = metrics.Scored{Scores: scores, Gold: p.Job.DevLabels(), NeverEmpty: model.NeverEmpty}.Thresholds()
	return encode(model)
}

func encode(model *modelfile.Model) ([]byte, error) {
	var file bytes.Buffer
	err := modelfile.Write(&file, model)
	return file.Bytes(), err
}

func (p *Plan) record(outcome *job.Outcome) map[string]string {
	j := &p.Job
	values := map[string]any{
		"method": j.Method, "epochs": j.Epochs, "best_epoch": outcome.Epoch, "batch_size": j.BatchSize,
		"learning_rate": float32(j.LearningRate), "dropout": j.Dropout, "frozen_layers": j.Frozen, "seed": j.Seed,
		"training_rows": len(j.Train), "dev_rows": len(j.Dev),
	}
	if j.Method == job.TMix {
		values["alpha"] = j.Alpha
	}
	record := map[string]string{}
	for name, value := range values {
		record[name] = fmt.Sprint(value)
	}
	return record
}
