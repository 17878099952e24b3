package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"shiwake/shared/choice"
	"shiwake/shared/classifier"
	"shiwake/shared/labelled"
	"shiwake/shared/metrics"
	"shiwake/trainer/loop"
	"shiwake/trainer/network"
	"shiwake/trainer/train"
)

// runner trains a table's runs. Those on the same rows share their tokens and frozen layers.
type runner struct {
	folder, test string
	overrides    []string

	inputs   train.Inputs
	prepared *train.Plan
	starts   network.Starts
}

// run is one training run.
type run struct {
	Inputs train.Inputs
	Args   []string
	DevF1  []float64 // after each epoch
	path   string    // of its files, without an extension
}

// answers are a model's labels for the test rows, with its own thresholds and with tuned ones.
type answers struct{ Own, Tuned metrics.Comparison }

// row is a variant's chosen setting and what each seed answered with it.
type row struct {
	name, setting string
	devF1         []float64 // of the first seed, after each epoch
	seeds         []answers
}

// fill chooses each variant's setting on the dev rows. Only that setting sees the test rows.
func (r *runner) fill(ctx context.Context, t comparison, seeds int) (rows []row, err error) {
	inherited := ""
	for _, v := range t.variants {
		inputs := t.rows
		inputs.Unlabelled = v.unlabelled
		fit := func(setting string, seed int) (run, error) {
			return r.fit(ctx, inputs, strings.Fields(fmt.Sprintln(t.options, inherited, v.options, setting, "--seed", seed)))
		}
		chosen := row{name: v.name}
		for _, setting := range v.trials {
			trial, err := fit(setting, 1)
			if err != nil {
				return nil, err
			}
			if chosen.devF1 == nil || slices.Max(trial.DevF1) > slices.Max(chosen.devF1) {
				chosen.setting, chosen.devF1 = setting, trial.DevF1
			}
		}
		for seed := 1; seed <= seeds; seed++ {
			done, err := fit(chosen.setting, seed)
			if err != nil {
				return nil, err
			}
			given, err := saved(done.path+".test.json", func() (answers, error) { return r.answer(done) })
			if err != nil {
				return nil, err
			}
			chosen.seeds = append(chosen.seeds, given)
		}
		rows = append(rows, chosen)
		inherited = rows[0].setting
	}
	return rows, nil
}

func (r *runner) fit(ctx context.Context, inputs train.Inputs, args []string) (run, error) {
	args = slices.Concat(args, r.overrides)
	name := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, filepath.Base(inputs.Data), filepath.Base(inputs.Unlabelled), args)))
	path := filepath.Join(r.folder, name)
	done, err := saved(path+".json", func() (run, error) {
		fmt.Fprintf(os.Stderr, "\nRun %s: %s\n", name, strings.Join(args, " "))
		plan, err := r.plan(ctx, inputs, args)
		if err != nil {
			return run{}, err
		}
		plan.Job.Checkpoint, plan.Job.Fingerprint = path+".checkpoint", name
		outcome, err := loop.Fit(ctx, &plan.Job, r.starts, os.Stderr)
		if err != nil {
			return run{}, err
		}
		kept, err := plan.Export(ctx, outcome, os.Stderr)
		if err != nil {
			return run{}, err
		}
		defer os.Remove(plan.Job.Checkpoint)
		return run{Inputs: inputs, Args: args, DevF1: outcome.DevF1}, os.WriteFile(path+".safetensors", kept.File, 0o644)
	})
	done.path = path
	return done, err
}

func (r *runner) plan(ctx context.Context, inputs train.Inputs, args []string) (plan *train.Plan, err error) {
	var options train.Options
	if _, err := kong.Must(&options).Parse(args); err != nil {
		return nil, err
	}
	if inputs.Data != r.inputs.Data || inputs.Unlabelled != r.inputs.Unlabelled {
		if r.prepared, err = train.Prepare(ctx, inputs, options, os.Stderr); err != nil {
			return nil, err
		}
		r.inputs, r.starts = inputs, network.Starts{}
	}
	return r.prepared.With(ctx, options, os.Stderr)
}

func (r *runner) answer(done run) (a answers, err error) {
	model, err := classifier.Open(done.path + ".safetensors")
	if err != nil {
		return a, err
	}
	info := model.Info()
	scored := func(path string) (compare func(thresholds []float32) metrics.Comparison, all metrics.Scored, err error) {
		rows, err := read(path)
		if err != nil {
			return nil, all, err
		}
		labels := labelled.NewLabels(info.Labels)
		for _, row := range rows {
			all.Gold = append(all.Gold, labels.Numbers(row.Labels))
		}
		all.Scores, err = model.Scores(labelled.Texts(rows))
		return func(thresholds []float32) metrics.Comparison {
			var chosen [][]int
			for _, scores := range all.Scores {
				chosen = append(chosen, choice.Choose(scores, thresholds, info.NeverEmpty))
			}
			return metrics.Compare(info.Labels, rows, chosen)
		}, all, err
	}
	_, dev, err := scored(done.Inputs.Dev)
	if err != nil {
		return a, err
	}
	onTest, _, err := scored(r.test)
	if err != nil {
		return a, err
	}
	tuned, _ := dev.Tune()
	return answers{onTest(info.Thresholds), onTest(tuned)}, nil
}

// saved returns the value in a file, and computes it first unless the file is whole.
func saved[T any](path string, compute func() (T, error)) (value T, err error) {
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &value) == nil {
		return value, nil
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return value, err
	}
	return value, os.WriteFile(path, data, 0o644)
}
