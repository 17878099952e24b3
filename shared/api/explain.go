package api

import (
	"encoding/json/v2"
	"net/http"
	"strings"
	"unicode/utf8"
)

func (h *handler) explain(r *http.Request) ([]byte, error) {
	text, label, err := h.readExplain(r)
	if err != nil {
		return nil, err
	}
	if err := h.queue.enter(r.Context()); err != nil {
		return nil, err
	}
	defer h.queue.leave()

	explanation, err := h.model.Explain(text, label)
	if err != nil {
		return nil, err
	}
	return json.Marshal(explanation)
}

func (h *handler) readExplain(r *http.Request) (text, label string, err error) {
	var given *string
	err = read(r, map[string]field{textField: {&given, "a string", false}, "label": {&label, "a string", true}})
	if err != nil {
		return "", "", err
	}
	if given == nil || strings.TrimSpace(*given) == "" {
		return "", "", badRequest(`give the "text" to explain`)
	}
	if length := utf8.RuneCountInString(*given); length > maxExplained {
		return "", "", tooLarge("%d characters are more than the limit of %d for an explanation; explain one part at a time", length, maxExplained)
	}
	if label != "" {
		_, err = h.findLabel(label)
	}
	return *given, label, err
}
