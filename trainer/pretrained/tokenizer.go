package pretrained

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"shiwake/shared/token"
)

// Tokenizer reads the encoder's tokenizer.
func (s Source) Tokenizer() (*token.Spec, error) {
	spec, err := readTokenizer(s.Dir)
	return spec, s.blame(err)
}

func readTokenizer(dir string) (*token.Spec, error) {
	description, err := os.ReadFile(filepath.Join(dir, tokenizerFile))
	if err == nil {
		return token.ParseHuggingFace(description)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	vocabulary, vocabularyErr := os.ReadFile(filepath.Join(dir, vocabularyFile))
	settings, settingsErr := os.ReadFile(filepath.Join(dir, tokenizerSettingsFile))
	if vocabularyErr != nil || settingsErr != nil {
		return nil, fmt.Errorf("it has neither %s nor %s with %s. Save it with transformers' save_pretrained, tokenizer included", tokenizerFile, vocabularyFile, tokenizerSettingsFile)
	}
	return token.ParseBERTVocabulary(vocabulary, settings)
}
