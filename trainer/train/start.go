package train

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/shared/normalise"
	"shiwake/shared/token"
	"shiwake/trainer/compress"
	"shiwake/trainer/pretrained"
	"shiwake/trainer/weights"
)

// chooseStart sets the weights from which training starts, and their tokenizer.
func (p *Plan) chooseStart(ctx context.Context, readyMade []byte, o Options, log io.Writer) error {
	var texts []string
	for _, row := range slices.Concat(p.train.Rows, p.Dev.Rows, p.unlabelled.Rows) {
		texts = append(texts, normalise.Text(row.Text))
	}
	name, language := pretrained.Default(texts)
	japanese, reason := language == "Japanese", "the text is "+language
	if o.Encoder != "" {
		name, reason = o.Encoder, "as named"
	} else if readyMade != nil && japanese && p.unit == modelfile.Sentence && o.leavesNetworkOpen() {
		if taken, err := p.takeReadyMade(readyMade, log); taken || err != nil {
			return err
		}
	}
	fmt.Fprintf(log, "Encoder: %s (%s)\n", name, reason)
	return p.loadEncoder(ctx, name, texts, japanese, log)
}

func (o Options) leavesNetworkOpen() bool {
	return !o.followsPaper() && o.Method != "plain" && o.Layers == nil && o.HeadUnits == nil && o.Pooling != "cls"
}

func (p *Plan) loadEncoder(ctx context.Context, name string, texts []string, japanese bool, log io.Writer) error {
	source, err := pretrained.Locate(ctx, name)
	if err != nil {
		return err
	}
	p.origin, p.bits = modelfile.Origin{Encoder: source.Name, Licence: source.Licence()}, 8
	spec, err := source.Tokenizer()
	if err != nil {
		return err
	}
	if err := p.useTokenizer(spec); err != nil {
		return err
	}
	kept := compress.Vocabulary(spec.Pieces(), p.tokenizer, texts, japanese)
	fmt.Fprintf(log, "Vocabulary: %d of %d pieces, at no cost on these rows\n", len(kept), p.tokenizer.Size())
	if err := p.useTokenizer(spec.Subset(kept)); err != nil {
		return err
	}
	p.Job.Model, err = source.Encoder(kept)
	return err
}

// useTokenizer goes through the binary form, so that training tokenizes as the model file will.
func (p *Plan) useTokenizer(spec *token.Spec) (err error) {
	if p.spec, err = spec.MarshalBinary(); err == nil {
		p.tokenizer, err = token.Load(p.spec)
	}
	return err
}

func (p *Plan) drawHead(o Options) {
	m, random := p.Job.Model, rand.New(rand.NewPCG(o.Seed, 0))
	m.Hidden, m.Output = weights.NewAffine(random, *o.HeadUnits, m.Width), weights.NewAffine(random, p.Job.Labels, *o.HeadUnits)
	if o.OutputBias == "prior" {
		// The first steps are then not spent learning that most labels are absent.
		m.Output.Bias.Values = p.Job.PriorLogits()
	}
}
