package pretrained

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"shiwake/shared/token"
)

// Tokenizer reads the encoder's tokenizer.
func (s Source) Tokenizer() (*token.Spec, error) {
	spec, err := readTokenizer(s.Dir)
	return spec, s.blame(err)
}

func readTokenizer(dir string) (*token.Spec, error) {
	settings, japanese, err := readTokenizerSettings(dir)
	if err != nil {
		return nil, err
	}
	// A tokenizer.json cannot describe a word splitter such as MeCab, so beside one it is not the whole story.
	if path := filepath.Join(dir, tokenizerFile); exists(path) && !japanese {
		description, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return token.ParseHuggingFace(description)
	}
	// Where a Japanese tokenizer has no vocab.txt, its settings tell the better reason to refuse it.
	vocabulary, err := os.ReadFile(filepath.Join(dir, vocabularyFile))
	if !japanese && (err != nil || !exists(filepath.Join(dir, tokenizerSettingsFile))) {
		return nil, fmt.Errorf("it has neither %s nor %s with %s. Save it with transformers' save_pretrained, tokenizer included", tokenizerFile, vocabularyFile, tokenizerSettingsFile)
	}
	return token.ParseBERTVocabulary(vocabulary, settings)
}

// readTokenizerSettings fills in the tokenizer's class, which older checkpoints give in config.json only.
func readTokenizerSettings(dir string) (settings []byte, japanese bool, err error) {
	config, err := readConfig(dir)
	if err != nil {
		return nil, false, err
	}
	var fields map[string]any
	if settings, err = os.ReadFile(filepath.Join(dir, tokenizerSettingsFile)); err == nil {
		err = json.Unmarshal(settings, &fields)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, fmt.Errorf("%s: %w", tokenizerSettingsFile, err)
	}
	class, _ := fields["tokenizer_class"].(string)
	class = cmp.Or(class, config.Tokenizer)
	filled := map[string]any{}
	maps.Copy(filled, fields)
	filled["tokenizer_class"] = class
	settings, err = json.Marshal(filled)
	return settings, fields["word_tokenizer_type"] != nil || strings.Contains(class, "Japanese"), err
}
