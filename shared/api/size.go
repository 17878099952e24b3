package api

import (
	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/sentence"
)

// measureAnswer refuses, before any work is done, a small request whose answer would be huge.
// Otherwise it estimates the answer's bytes: growing a buffer instead would take several times as many.
func (h *handler) measureAnswer(request classifyRequest) (int, error) {
	sentences, quoted := 0, 0
	if h.info.Unit == modelfile.Sentence && !request.NoSplit {
		for _, text := range request.texts {
			sentences += len(sentence.Split(text))
			quoted += len(text)
		}
	}
	if sentences > maxSentences {
		return 0, tooLarge("%d sentences are more than the limit of %d; send them in several requests", sentences, maxSentences)
	}
	units, labels := len(request.texts)+sentences, h.info.Labels
	scores := units * min(len(labels), classifier.TopScores)
	if request.AllScores || request.thresholds != nil {
		if scores = units * len(labels); scores > maxScores {
			return 0, tooLarge(`with "allScores" or "threshold" the answer could hold %d scores, more than the limit of %d; send less text in each request`, scores, maxScores)
		}
	}
	return answerBytes(labels, quoted, units, scores), nil
}

// errTooManyScores is for what measureAnswer cannot foresee: a model that chooses very many labels.
var errTooManyScores = tooLarge("the model chose so many labels that the answer passed the limit of %d scores; send less text in each request", maxScores)

func countScores(results []classifier.Result) (scores int) {
	for _, result := range results {
		scores += len(result.Scores)
		for _, s := range result.Sentences {
			scores += len(s.Scores)
		}
	}
	return scores
}

// LargestAnswer estimates the bytes of the largest answer that the limits allow with these labels.
func LargestAnswer(labels []string) int {
	const units = maxTexts + maxSentences
	return answerBytes(labels, MaxBodyBytes, units, min(units*len(labels), maxScores))
}

// answerBytes supposes that each label with a score is chosen too, and so is named twice.
func answerBytes(labels []string, quoted, units, scores int) int {
	const (
		perUnit  = len(`{"text":"","start":123456,"end":123456,"labels":[],"scores":{}},`)
		perScore = len(`"","":1.2345678e-05,`)
	)
	named := 0
	for _, label := range labels {
		named += len(label)
	}
	return quoted + units*perUnit + scores*(perScore+2*(1+named/len(labels)))
}
