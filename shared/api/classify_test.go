package api

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

const (
	asJSON = "Content-Type: application/json"
	asText = "Content-Type: text/plain; charset=UTF-8"
)

func (s *server) expected(o classifier.Options, texts ...string) []classifier.Result {
	results, err := s.handler.model.Classify(texts, o)
	require.NoError(s.t, err)
	return results
}

func manyLabels(n int) *modelfile.Model {
	labels := make([]string, n)
	for i := range labels {
		labels[i] = fmt.Sprint("tag", i)
	}
	return modeltest.Model(modelfile.ModernBERT, labels...)
}

func TestEveryFormOfOneTextGivesTheClassifiersResult(t *testing.T) {
	s := start(t, public)
	want := s.expected(classifier.Options{}, report)
	require.Len(t, want[0].Sentences, 3)
	for name, r := range map[string]reply{
		"text":            s.post("/v1/classify", object{"text": report}),
		"texts":           s.post("/v1/classify", object{"texts": []string{report}}),
		"unused as null":  s.post("/v1/classify", object{"text": report, "texts": nil, "threshold": nil, "noSplit": nil}),
		"plain":           s.send("POST /v1/classify", report, asText),
		"plain with BOM":  s.send("POST /v1/classify", "\uFEFF"+report, "Content-Type: TEXT/Plain"),
		"JSON with a BOM": s.send("POST /v1/classify", fmt.Sprintf("\uFEFF{\"text\": %q}\r\n", report), asJSON),
	} {
		assert.Equal(t, want, r.results(t), name)
	}
}

func TestBatchKeepsItsOrderAcrossGroups(t *testing.T) {
	s := start(t, public)
	texts := []string{"", " \n"}
	for i := range 3 * groupBytes / len(report) {
		texts = append(texts, fmt.Sprint(i, "号", report))
	}
	assert.Equal(t, s.expected(classifier.Options{}, texts...), s.post("/v1/classify", object{"texts": texts}).results(t))
	assert.JSONEq(t, `{"results":[]}`, string(s.post("/v1/classify", object{"texts": []string{}}).body))
}

func TestHalfASurrogatePairCountsAsOneCharacter(t *testing.T) {
	s := start(t, public)
	got := s.send("POST /v1/classify", `{"text": "停止\ud83dした。交換した。"}`, asJSON).results(t)
	assert.Equal(t, s.expected(classifier.Options{}, "停止\uFFFDした。交換した。"), got)
}

func TestOptionsInTheBodyOrTheQuery(t *testing.T) {
	s := startWith(t, manyLabels(40), public)
	want := s.expected(classifier.Options{NoSplit: true, AllScores: true}, report)
	require.Len(t, want[0].Scores, 40)
	assert.Equal(t, want, s.post("/v1/classify", object{"text": report, "noSplit": true, "allScores": true}).results(t))
	assert.Equal(t, want, s.send("POST /v1/classify?noSplit=true&allScores=true", report, asText).results(t))
	assert.Equal(t, want, s.post("/v1/classify?noSplit=false&allScores=true", object{"text": report, "noSplit": true}).results(t))
}

func TestThresholdOverride(t *testing.T) {
	s := start(t, public)
	usual := s.expected(classifier.Options{NoSplit: true}, report)[0]
	labels := s.handler.info.Labels
	with := func(threshold any) []string {
		result := s.post("/v1/classify", object{"text": report, "noSplit": true, "threshold": threshold}).results(t)[0]
		assert.Equal(t, usual.Scores, result.Scores)
		return result.Labels
	}
	for _, threshold := range usual.Scores {
		reaching := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return usual.Scores[label] < threshold })
		assert.Equal(t, reaching, with(threshold))
	}
	assert.Equal(t, labels, with(0))
	assert.Empty(t, with(1), "no label is forced on a text")
	assert.Equal(t, usual.Labels[1:], with(object{usual.Labels[0]: 1}), "other labels keep their thresholds")

	for _, sentence := range s.send("POST /v1/classify?threshold=0", report, asText).results(t)[0].Sentences {
		assert.Equal(t, labels, sentence.Labels)
	}
	assert.Equal(t, usual, s.post("/v1/classify", object{"text": report, "noSplit": true}).results(t)[0], "the override is for one request")
}

func TestExplain(t *testing.T) {
	s := start(t, public)
	scores := s.expected(classifier.Options{NoSplit: true}, report)[0].Scores
	for label, score := range scores {
		want, err := s.handler.model.Explain(report, label)
		require.NoError(t, err)
		require.NotEmpty(t, want.Words)
		assert.Equal(t, score, want.Score)
		assert.Equal(t, want, decode[classifier.Explanation](t, s.post("/v1/explain", object{"text": report, "label": label})))
		assert.Equal(t, want, decode[classifier.Explanation](t, s.send("POST /v1/explain?label="+url.QueryEscape(label), report, asText)))
	}
	top := decode[classifier.Explanation](t, s.post("/v1/explain", object{"text": report}))
	for _, score := range scores {
		assert.GreaterOrEqual(t, top.Score, score)
	}
	assert.Empty(t, decode[classifier.Explanation](t, s.post("/v1/explain", object{"text": "……"})).Words)
}

func TestModelAndHealth(t *testing.T) {
	s := start(t, public)
	model := decode[struct {
		Labels []string
		Limits map[string]int
	}](t, s.send("GET /v1/model", ""))
	assert.Equal(t, []string{"状況", "原因", "措置", "その他"}, model.Labels)
	assert.Equal(t, limits, model.Limits)
	assert.Equal(t, 200, s.send("GET /healthz", "").status)
	assert.Equal(t, 200, s.send("HEAD /healthz", "").status)
}

func TestMalformedRequestsAreToldTheCause(t *testing.T) {
	s := start(t, public)
	for _, c := range []struct {
		line, body, header string
		status             int
		words              string
	}{
		{"POST /v1/classify", ``, asJSON, 400, "not valid JSON at byte 0"},
		{"POST /v1/classify", `{"text": "a"`, asJSON, 400, "not valid JSON at byte 12"},
		{"POST /v1/classify", `{"text": "a"}{"text": "b"}`, asJSON, 400, "not valid JSON at byte 13"},
		{"POST /v1/classify", `{"text": "a", "text": "b"}`, asJSON, 400, "duplicate"},
		{"POST /v1/classify", `{"texts": ` + strings.Repeat("[", 100_000), asJSON, 400, "depth"},
		{"POST /v1/classify", `["a"]`, asJSON, 400, "must be a JSON object"},
		{"POST /v1/classify", `null`, asJSON, 400, `either "text" or "texts"`},
		{"POST /v1/classify", `{"text": "a", "texts": ["b"]}`, asJSON, 400, `either "text" or "texts"`},
		{"POST /v1/classify", `{"text": ["a"]}`, asJSON, 400, `several go in "texts"`},
		{"POST /v1/classify", `{"texts": ["a", 1]}`, asJSON, 400, "an array of strings"},
		{"POST /v1/classify", `{"texts": ["a", null]}`, asJSON, 400, "text 2 is null"},
		{"POST /v1/classify", `{"text": "a", "treshold": 0.5}`, asJSON, 400, `unknown field "treshold"`},
		{"POST /v1/classify", `{"text": "a", "threshold": 50}`, asJSON, 400, "from 0 to 1"},
		{"POST /v1/classify", `{"text": "a", "threshold": "0.5"}`, asJSON, 400, "from 0 to 1"},
		{"POST /v1/classify", `{"text": "a", "threshold": {"原因": -1}}`, asJSON, 400, `threshold of "原因"`},
		{"POST /v1/classify", `{"text": "a", "threshold": {"原因": null}}`, asJSON, 400, `threshold of "原因"`},
		{"POST /v1/classify", `{"text": "a", "threshold": {"故障": 0.5}}`, asJSON, 400, `no label "故障"`},
		{"POST /v1/classify?threshold=NaN", `a`, asText, 400, "from 0 to 1"},
		{"POST /v1/classify?threshold=0&threshold=1", `a`, asText, 400, "more than once"},
		{"POST /v1/classify?noSplit=yes", `a`, asText, 400, "true or false"},
		{"POST /v1/classify?text=a", `a`, asText, 400, `no option "text"`},
		{"POST /v1/classify?a=%zz", `a`, asText, 400, "percent-encode"},
		{"POST /v1/classify", "\x92\xe2\x8e\x7e", asText, 400, "not UTF-8"},
		{"POST /v1/classify", "s\x00t\x00o\x00p\x00", asText, 400, "not UTF-8"},
		{"POST /v1/classify", "a", "Content-Type: text/plain; charset=Shift_JIS", 415, "send UTF-8"},
		{"POST /v1/classify", `{"text": "a"}`, asText, 415, "was sent as text/plain"},
		{"POST /v1/classify", `{"text": "a"}`, "Content-Type: application/x-www-form-urlencoded", 415, "application/json"},
		{"POST /v1/classify", `{"text": "a"}`, "Accept: */*", 415, "application/json"},
		{"POST /v1/explain", `{"text": " "}`, asJSON, 400, `give the "text"`},
		{"POST /v1/explain", `{"text": "a", "label": "故障"}`, asJSON, 400, `no label "故障"`},
		{"GET /v1/classify", "", asJSON, 405, "takes POST"},
		{"POST /v1/model", "", asJSON, 405, "takes GET"},
		{"GET /v1/model.safetensors", "", asJSON, 404, "not-found"},
	} {
		t.Run(fmt.Sprintf("%s %.40s", c.line, c.body), func(t *testing.T) {
			s.send(c.line, c.body, c.header).refused(t, c.status, c.words)
		})
	}
	s.send("POST /v1/classify", "a", asText, "Content-Encoding: gzip").refused(t, 415, "compressed")
}
