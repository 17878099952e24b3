package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
	"shiwake/shared/place"
	"shiwake/weights"
)

// call is one input that goes through Go, JavaScript and HTTP alike.
type call struct {
	Name      string   `json:"name"`
	Model     string   `json:"model"`
	Texts     []string `json:"texts"`
	NoSplit   bool     `json:"noSplit"`
	AllScores bool     `json:"allScores"`
	Explain   bool     `json:"explain"`
}

const (
	manyLabels    = 1000
	lexiconTexts  = 50 // whose n-grams give about as many weights as a trained model of news has
	fewestTexts   = 500
	shortText     = 12 // characters
	articleBytes  = 1000
	documentBytes = 40_000
)

// prepareInterfaces writes three models, and calls on text that no speed was tuned on.
func prepareInterfaces(englishEncoder, sentences, englishText, folder string) error {
	rows, err := readRows(sentences)
	if err != nil {
		return err
	}
	prose, err := os.ReadFile(englishText)
	if err != nil {
		return err
	}
	texts, english := textsOf(rows), strings.Join(strings.Fields(string(prose)), " ")
	if len(texts) < fewestTexts || len(english) < documentBytes {
		return errors.New("the benchmark needs 500 sentences, and 40 KB of English")
	}
	readyMade, err := modelfile.Read(weights.ReadyMade())
	if err != nil {
		return err
	}
	b, err := build(englishEncoder, []string{english[:documentBytes]})
	if err != nil {
		return err
	}
	b.model.Unit, b.model.Lexicon = modelfile.Document, modeltest.Lexicon(len(b.model.Labels), english[:documentBytes])
	models := map[string]*modelfile.Model{"ready-made": readyMade, "english": b.model, "labels": withManyLabels(*readyMade, texts)}
	return write(folder, models, map[string]any{"calls": makeCalls(texts, english)})
}

func makeCalls(texts []string, english string) []call {
	var short, articles []string
	for piece := range slices.Chunk([]rune(strings.Join(texts, ""))[:1000*shortText], shortText) {
		short = append(short, string(piece))
	}
	for piece := range slices.Chunk([]byte(english[:documentBytes]), articleBytes) {
		articles = append(articles, strings.ToValidUTF8(string(piece), ""))
	}
	one, report := texts[:1], []string{strings.Join(texts[:10], "\n")}
	return []call{
		{Name: "a sentence", Model: "ready-made", Texts: one},
		{Name: "1,000 short texts", Model: "ready-made", Texts: short},
		{Name: "one text of 200 sentences", Model: "ready-made", Texts: []string{strings.Join(texts[:200], "\n")}},
		{Name: "explaining a sentence", Model: "ready-made", Texts: one, Explain: true},
		{Name: "explaining ten sentences", Model: "ready-made", Texts: report, Explain: true},
		{Name: "an article", Model: "english", Texts: articles[:1]},
		{Name: "40 articles", Model: "english", Texts: articles},
		{Name: "one long document", Model: "english", Texts: []string{strings.Join(articles, "")}},
		{Name: "a sentence", Model: "labels", Texts: one},
		{Name: "1,000 short texts", Model: "labels", Texts: short},
		{Name: "100 sentences, all scores", Model: "labels", Texts: texts[:100], NoSplit: true, AllScores: true},
	}
}

// withManyLabels gives m the head, lexicon and places of a tagger whose labels are rare.
func withManyLabels(m modelfile.Model, texts []string) *modelfile.Model {
	m.Labels = nil
	for name := range slices.Chunk([]rune(strings.Join(texts, "")), 5) {
		if len(m.Labels) < manyLabels && !slices.Contains(m.Labels, string(name)) {
			m.Labels = append(m.Labels, string(name))
		}
	}
	each := func(x float32, times int) []float32 { return slices.Repeat([]float32{x}, times*len(m.Labels)) }
	m.Head = modeltest.Head(m.Encoder.Width, m.Encoder.Width, len(m.Labels), 1)
	m.Head.Output.Bias, m.Thresholds = each(-5, 1), each(0.5, 1)
	m.Lexicon = modeltest.Lexicon(len(m.Labels), normalised(texts[:lexiconTexts])...)
	m.Places = place.Table{Priors: each(0.01, 1), Shares: each(0.02, place.Places)}
	return &m
}
