// Command native times the classifier for the engine benchmark.
//
//	native MODEL
//
// It answers each line of standard input, a Turn as contenders.js describes it, with a line of JSON.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"time"

	"shiwake/shared/classifier"
	"shiwake/shared/kernel"
)

type turn struct {
	classifier.Options
	Texts   []string
	Explain bool
	Calls   int
}

type answer struct {
	Runs   string      `json:"runs"`
	MS     []float64   `json:"ms"`
	Scores [][]float32 `json:"scores"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: native MODEL")
	}
	if err := serve(os.Args[1]); !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func serve(path string) error {
	model, err := classifier.Open(path)
	if err != nil {
		return err
	}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var t turn
		if err := in.Decode(&t); err != nil {
			return err
		}
		a := answer{Runs: kernel.Best().Name}
		var scores func() [][]float32
		for range t.Calls {
			start := time.Now()
			if scores, err = t.call(model); err != nil {
				return err
			}
			a.MS = append(a.MS, time.Since(start).Seconds()*1000)
		}
		a.Scores = scores()
		if err := out.Encode(a); err != nil {
			return err
		}
	}
}

// call gives a way to read its scores once the clock has stopped.
func (t *turn) call(model *classifier.Classifier) (scores func() [][]float32, err error) {
	if !t.Explain {
		results, err := model.Classify(t.Texts, t.Options)
		return func() [][]float32 { return unitScores(results, model.Info().Labels) }, err
	}
	explanation, err := model.Explain(t.Texts[0], "")
	return func() (weights [][]float32) {
		for _, word := range explanation.Words {
			weights = append(weights, []float32{word.Weight})
		}
		return weights
	}, err
}

func unitScores(results []classifier.Result, labels []string) (units [][]float32) {
	add := func(scores map[string]float32) {
		row := make([]float32, len(labels))
		for i, label := range labels {
			row[i] = scores[label]
		}
		units = append(units, row)
	}
	for _, result := range results {
		if result.Sentences == nil {
			add(result.Scores)
		}
		for _, s := range result.Sentences {
			add(s.Scores)
		}
	}
	return units
}
