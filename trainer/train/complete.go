package train

import (
	"context"
	"fmt"
	"io"
	"slices"

	"shiwake/shared/modelfile"
	"shiwake/shared/seen"
	"shiwake/trainer/lexical"
	"shiwake/trainer/shrink"
)

// Complete returns the file to write. Where many labels are rare, the rows that were set aside hold
// examples that those cannot spare, so the lexicon learns them once they have served as dev rows.
func (p *Plan) Complete(ctx context.Context, kept shrink.Trial, log io.Writer) ([]byte, error) {
	if !p.devSetAside || kept.RareMacroF1 == 0 {
		return kept.File, nil
	}
	model, err := modelfile.Read(kept.File)
	if err != nil || model.Lexicon.Empty() {
		return kept.File, err
	}
	fmt.Fprintln(log, "Lexicon: learning the dev rows too, for the rare labels. The figures below are from before that")
	gains, room := model.Lexicon.Gains, lexiconBytes(0)
	if p.fitting != nil {
		room = p.lexicon.Bytes() // the shape was chosen to fit with this
	}
	model.Lexicon = lexical.TrainFrom(ctx, p.firstLexicon, p.labels.Names, slices.Concat(p.train.Rows, p.Dev.Rows), room)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	model.Lexicon.Gains = gains
	seen.Record(model.Origin.Training, p.Dev.Rows)
	return encode(model)
}
