package api

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"net/http"
	"slices"

	"shiwake/shared/classifier"
)

// groupBytes is how much text is classified between two looks at whether the client still waits.
const groupBytes = 16 << 10

const thresholdShape = "a number from 0 to 1, or an object that gives one for some of the labels"

type classifyRequest struct {
	classifier.Options
	texts      []string
	thresholds []float32 // (labels), or nil for the model's own
}

func (h *handler) classify(r *http.Request) ([]byte, error) {
	request, err := h.readClassify(r)
	if err != nil {
		return nil, err
	}
	size, err := h.measureAnswer(request)
	if err != nil {
		return nil, err
	}
	if err := h.queue.enter(r.Context()); err != nil {
		return nil, err
	}
	defer h.queue.leave()
	return h.appendResults(r.Context(), make([]byte, 0, size), request)
}

func (h *handler) readClassify(r *http.Request) (request classifyRequest, err error) {
	var (
		text      *string
		texts     []*string
		threshold jsontext.Value
	)
	err = read(r, map[string]field{
		textField:   {&text, `a string; several go in "texts"`, false},
		"texts":     {&texts, "an array of strings", false},
		"threshold": {&threshold, thresholdShape, true},
		"noSplit":   {&request.NoSplit, "true or false", true},
		"allScores": {&request.AllScores, "true or false", true},
	})
	switch {
	case err != nil:
		return request, err
	case (text == nil) == (texts == nil):
		return request, badRequest(`give either "text" or "texts"`)
	case len(texts) > maxTexts:
		return request, tooLarge("%d texts are more than the limit of %d; send them in several requests", len(texts), maxTexts)
	case text != nil:
		texts = []*string{text}
	}
	for i, text := range texts {
		if text == nil {
			return request, badRequest(`text %d is null; send "" for a blank one`, i+1)
		}
		request.texts = append(request.texts, *text)
	}
	if threshold != nil {
		request.thresholds, err = h.readThresholds(threshold)
	}
	return request, err
}

func (h *handler) readThresholds(value jsontext.Value) ([]float32, error) {
	var all *float32
	var some map[string]*float32
	if json.Unmarshal(value, &all) == nil && isThreshold(all) {
		return slices.Repeat([]float32{*all}, len(h.info.Labels)), nil
	}
	if json.Unmarshal(value, &some) != nil || some == nil {
		return nil, badRequest(`"threshold" must be %s`, thresholdShape)
	}
	thresholds := slices.Clone(h.info.Thresholds)
	for label, threshold := range some {
		i, err := h.findLabel(label)
		if err != nil {
			return nil, err
		}
		if !isThreshold(threshold) {
			return nil, badRequest("the threshold of %q must be a number from 0 to 1", label)
		}
		thresholds[i] = *threshold
	}
	return thresholds, nil
}

func isThreshold(x *float32) bool { return x != nil && *x >= 0 && *x <= 1 }

func (h *handler) findLabel(label string) (int, error) {
	i := slices.Index(h.info.Labels, label)
	if i < 0 {
		return 0, badRequest("the model has no label %.80q; /v1/model lists its labels", label)
	}
	return i, nil
}

func (h *handler) appendResults(ctx context.Context, body []byte, request classifyRequest) ([]byte, error) {
	model := h.model
	if request.thresholds != nil {
		model = model.WithThresholds(request.thresholds)
	}
	body, separator := append(body, `{"results":[`...), ""
	for texts, left := request.texts, maxScores; len(texts) > 0; {
		if ctx.Err() != nil {
			return nil, errAbandoned
		}
		group := firstGroup(texts)
		request.MaxScores = left + 1 // zero would mean no limit
		results, err := model.Classify(group, request.Options)
		if left -= countScores(results); left < 0 || errors.Is(err, classifier.ErrTooManyScores) {
			return nil, errTooManyScores
		} else if err != nil {
			return nil, err
		}
		for _, result := range results {
			body, separator = result.AppendJSON(append(body, separator...)), ","
		}
		texts = texts[len(group):]
	}
	return append(body, "]}"...), nil
}

func firstGroup(texts []string) []string {
	size := 0
	for i, text := range texts {
		if size += len(text); size >= groupBytes {
			return texts[:i+1]
		}
	}
	return texts
}
