// Package weights holds the ready-made model, which sorts the sentences of Japanese failure reports.
// README.md is its model card.
package weights

import _ "embed"

// ReadyMadeName is the name of the ready-made model's file.
const ReadyMadeName = "failure-reports-ja.safetensors"

//go:embed failure-reports-ja.safetensors
var readyMade string

// ReadyMade returns a copy of the ready-made model's file, for classifier.Load.
func ReadyMade() []byte { return []byte(readyMade) }
