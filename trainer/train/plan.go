// Package train leads from labelled rows to a job for the helper, and from its outcome to a model file.
package train

import (
	"context"
	"fmt"
	"io"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/table"
	"shiwake/shared/token"
	"shiwake/trainer/compress"
	"shiwake/trainer/dataset"
	"shiwake/trainer/job"
	"shiwake/trainer/pretrained"
)

// maxRowTokens bounds the memory of one step, which holds all of a row's windows.
const maxRowTokens = 32768

// Data is labelled rows with the name of their file.
type Data struct {
	Name string
	Rows []table.Row
}

// Plan is a run with every choice made.
type Plan struct {
	Job job.Job
	Dev []table.Row

	labels    *dataset.Labels
	unit      modelfile.Unit
	source    pretrained.Source
	spec      []byte // the tokenizer in its binary form
	tokenizer *token.Tokenizer
}

// NewPlan makes the choices that the options leave open, and tells log about each.
// Without dev rows it sets some aside.
func NewPlan(ctx context.Context, data, dev Data, o Options, log io.Writer) (p *Plan, err error) {
	p = &Plan{labels: dataset.LabelsOf(data.Rows), unit: modelfile.Unit(o.Unit)}
	if len(p.labels.Names) == 0 {
		return nil, fmt.Errorf("%s: no row has a label", data.Name)
	}
	p.Job.Labels, p.Job.NeverEmpty = len(p.labels.Names), dataset.AllLabelled(data.Rows)
	if o.Unit == "auto" {
		p.unit = dataset.Unit(data.Rows)
	}
	if dev.Rows == nil {
		dev.Name = data.Name
		if data.Rows, dev.Rows, err = dataset.Split(data.Rows, o.Seed); err != nil {
			return nil, fmt.Errorf("%s: %w", data.Name, err)
		}
	}
	p.Dev = dev.Rows
	if !slices.ContainsFunc(dev.Rows, func(row table.Row) bool { return p.labels.Numbers(row.Labels) != nil }) {
		return nil, fmt.Errorf("%s: no dev row has a label of the training rows, so no checkpoint could be chosen. Add labelled rows, or name others with --dev", dev.Name)
	}
	fmt.Fprintf(log, "Rows: %d to train on, %d dev; labels: %d; unit: %s\n", len(data.Rows), len(dev.Rows), p.Job.Labels, p.unit)

	if err := p.loadEncoder(ctx, o.Encoder, slices.Concat(data.Rows, dev.Rows), log); err != nil {
		return nil, err
	}
	if p.Job.Train, err = p.Examples(data); err != nil {
		return nil, err
	}
	if p.Job.Dev, err = p.Examples(dev); err != nil {
		return nil, err
	}
	if p.Job.Settings, err = o.settings(&p.Job); err != nil {
		return nil, err
	}
	fmt.Fprintf(log, "Method: %s; %d epochs, batches of %d, learning rate %.3g, %d of %d layers frozen\n",
		p.Job.Method, p.Job.Epochs, p.Job.BatchSize, p.Job.LearningRate, p.Job.Frozen, len(p.Job.Model.Layers))
	return p, nil
}

func (p *Plan) loadEncoder(ctx context.Context, name string, rows []table.Row, log io.Writer) (err error) {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = normalise.Text(row.Text)
	}
	reason := "as named"
	if name == "" {
		name, reason = pretrained.Default(texts)
		reason = "the text is " + reason
	}
	fmt.Fprintf(log, "Encoder: %s (%s)\n", name, reason)
	if p.source, err = pretrained.Locate(ctx, name); err != nil {
		return err
	}
	spec, err := p.source.Tokenizer()
	if err != nil {
		return err
	}
	if err := p.useTokenizer(spec); err != nil {
		return err
	}
	kept := compress.Vocabulary(spec.Pieces(), p.tokenizer, texts)
	fmt.Fprintf(log, "Vocabulary: %d of %d pieces\n", len(kept), p.tokenizer.Size())
	if err := p.useTokenizer(spec.Subset(kept)); err != nil {
		return err
	}
	p.Job.Model, err = p.source.Encoder(kept)
	return err
}

// useTokenizer goes through the binary form, so that training tokenizes as the model file will.
func (p *Plan) useTokenizer(spec *token.Spec) (err error) {
	if p.spec, err = spec.MarshalBinary(); err == nil {
		p.tokenizer, err = token.Load(p.spec)
	}
	return err
}

// Examples tokenizes rows for the job's encoder.
func (p *Plan) Examples(data Data) ([]job.Example, error) {
	examples := make([]job.Example, len(data.Rows))
	for i, row := range data.Rows {
		examples[i] = job.Example{
			Windows: p.tokenizer.Windows(normalise.Text(row.Text), p.Job.Model.Window),
			Labels:  p.labels.Numbers(row.Labels),
		}
		if n := examples[i].Tokens(); n > maxRowTokens {
			return nil, fmt.Errorf("%s, row %d: the text has %d tokens, and training takes at most %d in a row. Divide it into several rows", data.Name, row.Line, n, maxRowTokens)
		}
	}
	return examples, nil
}
