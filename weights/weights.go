// Package weights holds the ready-made model, which sorts the sentences of Japanese failure reports.
// README.md is its model card.
package weights

import (
	"embed"

	"shiwake/shared/classifier"
)

// ReadyMadeName is the name of the ready-made model's file.
const ReadyMadeName = "failure-reports-ja.safetensors"

//go:embed failure-reports-ja.safetensors
var files embed.FS

// Open loads the ready-made model.
func Open() (*classifier.Classifier, error) { return classifier.OpenFS(files, ReadyMadeName) }

// ReadyMade returns a copy of the ready-made model's file.
func ReadyMade() []byte {
	file, _ := files.ReadFile(ReadyMadeName) // it is embedded
	return file
}
