// Command labels measures review and adapt on the failure reports. It encodes each sentence once.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"
	"gonum.org/v1/gonum/stat"

	"shiwake/shared/adapt"
	"shiwake/shared/classifier"
	"shiwake/shared/place"
	"shiwake/shared/table"
	"shiwake/trainer/dataset"
	"shiwake/trainer/review"
)

type benchmark struct {
	Folder string `arg:"" help:"Holds train.jsonl and the rows to judge on."`
	Model  string `required:"" help:"A model that has seen none of these rows."`
	Judge  string `enum:"dev,test" default:"test" help:"The rows to judge on."`
	Draws  int    `default:"10" help:"How often each random choice is repeated."`

	train, judge adapt.Encoded
}

func main() {
	command := kong.Parse(&benchmark{})
	command.FatalIfErrorf(command.Run())
}

func (b *benchmark) Run() error {
	if b.Draws < 2 {
		return errors.New("--draws must be at least 2 to give a spread")
	}
	ctx := context.Background()
	model, err := classifier.Open(b.Model)
	if err != nil {
		return err
	}
	if b.train, err = b.encode(ctx, model, "train"); err != nil {
		return err
	}
	if b.judge, err = b.encode(ctx, model, b.Judge); err != nil {
		return err
	}
	fmt.Printf("The model as it is: macro F1 %.1f on %s\n", 100*b.judge.Answers().Report().MacroF1, b.Judge)
	alone := b.judge
	alone.Model.Places = place.Table{}
	fmt.Printf("The model without its table of places: %.1f\n", 100*alone.Answers().Report().MacroF1)
	b.changedLabels(ctx)
	b.reports(ctx)
	b.picks()
	return nil
}

func (b *benchmark) encode(ctx context.Context, model *classifier.Classifier, name string) (adapt.Encoded, error) {
	rows, err := dataset.Read(filepath.Join(b.Folder, name+".jsonl"), table.Columns{}, io.Discard)
	if err != nil {
		return adapt.Encoded{}, err
	}
	return adapt.Encode(ctx, model, rows)
}

// changedLabels gives 5% of the rows one label that they did not have, in place of their own.
func (b *benchmark) changedLabels(ctx context.Context) {
	labels, n := b.train.Fresh().Labels, len(b.train.Rows)
	b.repeat("Changed rows in the top tenth of review's list, %", func(random *rand.Rand) float64 {
		noisy, changed := b.train, random.Perm(n)[:n/20]
		noisy.Rows = slices.Clone(noisy.Rows)
		for _, i := range changed {
			others := slices.DeleteFunc(slices.Clone(labels), func(l string) bool { return slices.Contains(noisy.Rows[i].Labels, l) })
			noisy.Rows[i].Labels = []string{others[random.IntN(len(others))]}
		}
		ranked, _, _ := review.Doubts(ctx, noisy) // it fails only when cancelled
		found := slices.DeleteFunc(ranked[:n/10], func(i int) bool { return !slices.Contains(changed, i) })
		return float64(len(found)) / float64(len(changed))
	})
}

// picks takes the training rows for unlabelled ones, and reveals the labels of those picked. A head
// is fitted on them once with the model's own, and once without, as for new labels.
func (b *benchmark) picks() {
	fmt.Print("\n| Labels | Sentences | Picked from reports | Picked from loose sentences | Random sentences |\n|---|--:|---|---|---|\n")
	for i, scheme := range []func(adapt.Encoded) adapt.Scheme{adapt.Encoded.Inherited, adapt.Encoded.Fresh} {
		for _, n := range []int{50, 100, 200} {
			fmt.Printf("| %s | %d |", []string{"The model's", "New"}[i], n)
			for _, choose := range []func(adapt.Encoded, int, *rand.Rand) adapt.Encoded{picked, pickedLoose, atRandom} {
				mean, spread := stat.MeanStdDev(b.draw(func(random *rand.Rand) float64 {
					// Picks are not random, so each draw offers another three quarters of the reports.
					_, count := b.train.Groups()
					e := choose(b.someReports(random, count*3/4), n, random)
					head, _ := e.Fit(scheme(e))
					return head.Answers(b.judge).Report().MacroF1
				}), nil)
				fmt.Printf(" %.1f ± %.1f |", mean, spread)
			}
			fmt.Println()
		}
	}
}

// picked cuts the last report short, so that no method has more rows than another.
func picked(pool adapt.Encoded, n int, _ *rand.Rand) adapt.Encoded {
	rows, _ := review.Picks(pool, n)
	return pool.Pick(rows[:min(n, len(rows))])
}

func pickedLoose(pool adapt.Encoded, n int, _ *rand.Rand) adapt.Encoded {
	return picked(loose(pool), n, nil)
}

func atRandom(pool adapt.Encoded, n int, random *rand.Rand) adapt.Encoded {
	return loose(pool).Pick(random.Perm(len(pool.Rows))[:n])
}

func loose(e adapt.Encoded) adapt.Encoded {
	e.Rows = slices.Clone(e.Rows)
	for i := range e.Rows {
		e.Rows[i].Doc = ""
	}
	return e
}

func (b *benchmark) someReports(random *rand.Rand, n int) adapt.Encoded {
	groups, count := b.train.Groups()
	chosen := random.Perm(count)[:n]
	var rows []int
	for row, group := range groups {
		if slices.Contains(chosen, group) {
			rows = append(rows, row)
		}
	}
	return b.train.Pick(rows)
}

func (b *benchmark) reports(ctx context.Context) {
	_, count := b.train.Groups()
	b.repeat("Macro F1 after adapting to 20 reports", func(random *rand.Rand) float64 {
		f1, _ := b.adapted(ctx, b.someReports(random, 20))
		return f1
	})
	f1, o := b.adapted(ctx, b.train)
	fmt.Printf("Macro F1 after adapting to all %d reports: %.1f (adapt showed %.1f before and %.1f after)\n",
		count, 100*f1, 100*o.Before.MacroF1, 100*o.After.MacroF1)
}

// adapted judges the head that adapt would keep.
func (b *benchmark) adapted(ctx context.Context, e adapt.Encoded) (float64, adapt.Outcome) {
	o, _ := e.Adapt(ctx) // it fails only when cancelled
	if !o.Better() {
		return b.judge.Answers().Report().MacroF1, o
	}
	return o.Answers(b.judge).Report().MacroF1, o
}

// draw returns a measure in percent, once for each seed.
func (b *benchmark) draw(measure func(*rand.Rand) float64) []float64 {
	values := make([]float64, b.Draws)
	for draw := range values {
		values[draw] = 100 * measure(rand.New(rand.NewPCG(uint64(draw), 8)))
	}
	return values
}

func (b *benchmark) repeat(name string, measure func(*rand.Rand) float64) {
	values := b.draw(measure)
	mean, spread := stat.MeanStdDev(values, nil)
	fmt.Printf("%s: %.1f ± %.1f (%.1f to %.1f)\n", name, mean, spread, slices.Min(values), slices.Max(values))
}
