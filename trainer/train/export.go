package train

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/place"
	"shiwake/trainer/compress"
	"shiwake/trainer/dataset"
	"shiwake/trainer/job"
	"shiwake/trainer/seen"
)

// Export returns the model file of a finished job. Its thresholds are chosen on the dev scores of
// the quantized model, which are the scores that users will get.
func (p *Plan) Export(outcome *job.Outcome, log io.Writer) ([]byte, error) {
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
	var f1 float64
	model.Thresholds, f1 = p.Job.OnDev(scores).Tune()
	if places := p.places(); places.Priors != nil {
		places.ApplyToRows(scores, dataset.Docs(p.Dev.Rows))
		thresholds, f1InPlace := p.Job.OnDev(scores).Tune()
		verdict := "not used"
		if f1InPlace > f1 {
			model.Places, model.Thresholds, verdict = places, thresholds, "used"
		}
		fmt.Fprintf(log, "Place in the report: %s (dev F1 %.1f with it, %.1f without)\n", verdict, 100*f1InPlace, 100*f1)
	}
	return encode(model)
}

// places counts where labels stand in the training reports. The papers have no such step.
func (p *Plan) places() place.Table {
	if p.unit != modelfile.Sentence || p.Job.Bare {
		return place.Table{}
	}
	var reports [][][]int
	for from, to := range place.Reports(dataset.Docs(p.train.Rows)) {
		var report [][]int
		for _, example := range p.Job.Train[from:to] {
			report = append(report, example.Labels)
		}
		reports = append(reports, report)
	}
	return place.Count(reports, p.Job.Labels)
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
	seen.Record(record, p.train.Rows)
	return record
}
