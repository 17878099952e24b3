package api

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
)

// Error is a refusal as the client sees it.
type Error struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`    // for programs; openapi.json lists them
	Message string `json:"message"` // the cause and the remedy
}

func (e *Error) Error() string { return e.Message }

// WriteError answers with an *Error, or with 500 for an error of any other type.
func WriteError(w http.ResponseWriter, err error) {
	refusal := &Error{http.StatusInternalServerError, "internal", err.Error()}
	errors.As(err, &refusal)
	if refusal.Status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	body, _ := json.Marshal(map[string]*Error{"error": refusal}, jsontext.AllowInvalidUTF8(true)) // strings cannot fail
	writeJSON(w, refusal.Status, body)
}

func refuse(status int, code, format string, args ...any) error {
	return &Error{status, code, fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "bad-request", format, args...)
}

func tooLarge(format string, args ...any) error {
	return refuse(http.StatusRequestEntityTooLarge, "too-large", format, args...)
}

func wrongType(format string, args ...any) error {
	return refuse(http.StatusUnsupportedMediaType, "wrong-type", format, args...)
}
