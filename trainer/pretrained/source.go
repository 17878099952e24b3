// Package pretrained finds a Hugging Face encoder and reads it into the trainer's own layout.
package pretrained

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gomlx/go-huggingface/hub"
)

const (
	configFile            = "config.json"
	safetensorsFile       = "model.safetensors"
	torchFile             = "pytorch_model.bin"
	tokenizerFile         = "tokenizer.json"
	tokenizerSettingsFile = "tokenizer_config.json"
	vocabularyFile        = "vocab.txt"
	cardFile              = "README.md"
)

// weightsFiles are in order of preference.
var weightsFiles = []string{safetensorsFile, torchFile}

var errNoWeights = fmt.Errorf("it has neither %s nor %s", safetensorsFile, torchFile)

// weightsIn names the file that holds a folder's weights.
func weightsIn(dir string) (string, error) {
	for _, file := range weightsFiles {
		if exists(filepath.Join(dir, file)) {
			return file, nil
		}
	}
	return "", errNoWeights
}

// Source is a folder in the layout that transformers saves.
type Source struct {
	Name string // the hub's name, or the folder's own: a model file must not reveal a path
	Dir  string
}

var hubName = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)?$`)

// Locate returns the named folder, or downloads the named encoder into the hub's cache.
func Locate(ctx context.Context, name string) (Source, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		dir, err := filepath.Abs(name)
		return Source{filepath.Base(dir), dir}, err
	}
	if !hubName.MatchString(name) {
		return Source{}, fmt.Errorf("the encoder %q is neither a folder nor a Hugging Face name such as owner/model", name)
	}
	repo := hub.New(name).WithCacheDir(cacheDir())
	if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))) {
		dir, err := cached(repo)
		return Source{name, dir}, err
	}
	dir, err := download(ctx, repo)
	if err != nil {
		return Source{}, fmt.Errorf("cannot download the encoder %s: %w. Check its name, the network, HTTPS_PROXY and HF_TOKEN and try again, or give --encoder a folder", name, err)
	}
	return Source{name, dir}, nil
}

// cacheDir follows the variables that the hub client leaves to its caller.
func cacheDir() string {
	fallback := hub.DefaultCacheDir()
	if home := os.Getenv("HF_HOME"); home != "" {
		fallback = filepath.Join(home, "hub")
	}
	return cmp.Or(os.Getenv("HF_HUB_CACHE"), fallback)
}

// cached finds a snapshot that this program or transformers left, without the network.
func cached(repo *hub.Repo) (string, error) {
	dir, err := repo.CacheDir()
	if err != nil {
		return "", err
	}
	snapshots, _ := os.ReadDir(filepath.Join(dir, "snapshots"))
	current, _ := os.ReadFile(filepath.Join(dir, "refs", "main"))
	revisions := []string{strings.TrimSpace(string(current))}
	for _, snapshot := range snapshots {
		revisions = append(revisions, snapshot.Name())
	}
	for _, revision := range revisions {
		snapshot := filepath.Join(dir, "snapshots", revision)
		if _, err := weightsIn(snapshot); err == nil {
			return snapshot, nil
		}
	}
	return "", fmt.Errorf("HF_HUB_OFFLINE is set and the encoder %s is not in %s. Unset it once, or give --encoder a folder", repo.ID, cacheDir())
}

var licenceLine = regexp.MustCompile(`(?m)^license:\s*(?:- )?["']?([\w.+-]+)`)

// Licence returns the licence that the model card declares.
func (s Source) Licence() string {
	card, _ := os.ReadFile(filepath.Join(s.Dir, cardFile))
	if match := licenceLine.FindSubmatch(card); match != nil {
		return string(match[1])
	}
	return "unknown"
}
