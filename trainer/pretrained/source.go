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
	weightsFile           = "model.safetensors"
	tokenizerFile         = "tokenizer.json"
	tokenizerSettingsFile = "tokenizer_config.json"
	vocabularyFile        = "vocab.txt"
	cardFile              = "README.md"
)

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
		return Source{}, fmt.Errorf("cannot download the encoder %s: %w. Check its name, the network and HF_TOKEN, or give --encoder a folder", name, err)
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

func download(ctx context.Context, repo *hub.Repo) (dir string, err error) {
	if err := repo.DownloadInfo(false); err != nil {
		return "", err
	}
	optional := []string{tokenizerFile, tokenizerSettingsFile, vocabularyFile, cardFile}
	if !repo.HasFile(weightsFile) {
		return "", fmt.Errorf("it has no %s", weightsFile)
	}
	optional = slices.DeleteFunc(optional, func(file string) bool { return !repo.HasFile(file) })
	// The weights come last, so that a snapshot that has them is whole.
	if _, err := repo.DownloadFilesCtx(ctx, append(optional, configFile)...); err != nil {
		return "", err
	}
	path, err := repo.DownloadFileCtx(ctx, weightsFile)
	return filepath.Dir(path), err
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
		if _, err := os.Stat(filepath.Join(snapshot, weightsFile)); err == nil {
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
