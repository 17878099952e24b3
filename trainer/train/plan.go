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

// Plan is a run with every choice made.
type Plan struct {
	Job job.Job
	Dev Data

	train, unlabelled Data
	labels            *dataset.Labels
	unit              modelfile.Unit
	source            pretrained.Source
	spec              []byte // the tokenizer in its binary form
	tokenizer         *token.Tokenizer
}

// NewPlan makes the choices that the options leave open, and tells log about each.
func NewPlan(ctx context.Context, in Inputs, o Options, log io.Writer) (*Plan, error) {
	p, err := Prepare(ctx, in, o, log)
	if err != nil {
		return nil, err
	}
	return p.With(o, log)
}

// Prepare is the first half of NewPlan: it reads the rows and the encoder, and tokenizes.
func Prepare(ctx context.Context, in Inputs, o Options, log io.Writer) (p *Plan, err error) {
	p = &Plan{}
	if err := p.readRows(in, o, log); err != nil {
		return nil, err
	}
	if err := p.loadEncoder(ctx, o.Encoder, slices.Concat(p.train.Rows, p.Dev.Rows, p.unlabelled.Rows), log); err != nil {
		return nil, err
	}
	if p.Job.Train, err = p.Examples(p.train); err != nil {
		return nil, err
	}
	if p.Job.Dev, err = p.Examples(p.Dev); err != nil {
		return nil, err
	}
	if p.Job.Unlabelled, err = p.Examples(p.unlabelled); err != nil {
		return nil, err
	}
	return p, nil
}

// With is the second half: a copy of a prepared plan with its settings chosen.
func (p *Plan) With(o Options, log io.Writer) (*Plan, error) {
	plan := *p
	plan.Job.Model = new(*p.Job.Model)
	if err := o.apply(&plan.Job); err != nil {
		return nil, err
	}
	for _, setting := range describe(&plan.Job) {
		fmt.Fprintf(log, "%s: %s\n", setting[0], setting[1])
	}
	return &plan, nil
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
