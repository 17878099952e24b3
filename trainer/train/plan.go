// Package train leads from labelled rows to a job for the helper, and from its outcome to a model file.
package train

import (
	"context"
	"fmt"
	"io"

	"shiwake/shared/labelled"
	"shiwake/shared/lexicon"
	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/token"
	"shiwake/trainer/job"
	"shiwake/trainer/lexical"
	"shiwake/trainer/shrink"
)

// maxRowTokens bounds the memory of one step, which holds all of a row's windows.
const maxRowTokens = 32768

// Plan is a run with every choice made.
type Plan struct {
	Job job.Job
	Dev Data

	train, unlabelled Data
	labels            *labelled.Labels
	unit              modelfile.Unit
	origin            modelfile.Origin
	spec              []byte // the tokenizer in its binary form
	tokenizer         *token.Tokenizer
	bits              int            // of the token embeddings at the start
	firstLexicon      lexicon.Table  // the ready-made model's, if training starts from that
	lexicon           lexicon.Table  // of the training rows
	devSetAside       bool           // from the data, and not named by the user
	fitting           []shrink.Shape // within --max-size, if that is given
}

// NewPlan makes the choices that the options leave open, and tells log about each.
func NewPlan(ctx context.Context, in Inputs, o Options, log io.Writer) (*Plan, error) {
	p, err := Prepare(ctx, in, o, log)
	if err != nil {
		return nil, err
	}
	return p.With(ctx, o, log)
}

// Prepare is the first half of NewPlan: it reads the rows and the encoder, and tokenizes.
func Prepare(ctx context.Context, in Inputs, o Options, log io.Writer) (p *Plan, err error) {
	p = &Plan{}
	if err := p.readRows(in, o, log); err != nil {
		return nil, err
	}
	if err := p.chooseStart(ctx, in.ReadyMade, o, log); err != nil {
		return nil, err
	}
	if p.Job.Train, err = p.examples(p.train); err != nil {
		return nil, err
	}
	if p.Job.Dev, err = p.examples(p.Dev); err != nil {
		return nil, err
	}
	if p.Job.Unlabelled, err = p.examples(p.unlabelled); err != nil {
		return nil, err
	}
	return p, nil
}

// With is the second half: a copy of a prepared plan with its settings chosen.
func (p *Plan) With(ctx context.Context, o Options, log io.Writer) (*Plan, error) {
	p = new(*p)
	p.Job.Model = new(*p.Job.Model)
	deepest := len(p.Job.Model.Layers)
	if p.Job.Model.Output.Bias.Values == nil {
		p.drawHead(o.withRecipe(&p.Job, deepest))
	} else {
		o = o.withSchedule(&p.Job, readyMadeShare)
	}
	if !o.followsPaper() {
		fmt.Fprintln(log, "Lexicon: weighing the rows' words for each label")
		if p.lexicon = lexical.TrainFrom(ctx, p.firstLexicon, p.labels.Names, p.train.Rows, lexiconBytes(o.MaxSize)); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if o.MaxSize > 0 {
		if err := p.fitBudget(o); err != nil {
			return nil, err
		}
		deepest = p.fitting[0].Layers
	}
	if err := o.apply(&p.Job, deepest); err != nil {
		return nil, err
	}
	for _, setting := range describe(&p.Job) {
		fmt.Fprintf(log, "%s: %s\n", setting[0], setting[1])
	}
	return p, nil
}

// examples tokenizes rows for the job's encoder.
func (p *Plan) examples(data Data) ([]job.Example, error) {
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
