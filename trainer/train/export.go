package train

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/trainer/compress"
	"shiwake/trainer/dataset"
	"shiwake/trainer/job"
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
	scores, err := untuned.Scores(dataset.Texts(p.Dev.Rows))
	if err != nil {
		return nil, err
	}
	model.Thresholds, _ = p.Job.OnDev(scores).Tune()
	return encode(model)
}

func encode(model *modelfile.Model) ([]byte, error) {
	var file bytes.Buffer
	err := modelfile.Write(&file, model)
	return file.Bytes(), err
}

func (p *Plan) record(outcome *job.Outcome) map[string]string {
	record := map[string]string{
		"rows":       fmt.Sprintf("%d to train on, %d dev", len(p.Job.Train), len(p.Job.Dev)),
		"best epoch": fmt.Sprint(outcome.Epoch),
	}
	for _, setting := range describe(&p.Job) {
		record[strings.ToLower(setting[0])] = setting[1]
	}
	return record
}
