package pretrained

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gomlx/go-huggingface/hub"
)

// download fills the encoder's snapshot in the hub's cache. A file that broke off starts again at the next call.
func download(ctx context.Context, repo *hub.Repo) (snapshot string, err error) {
	dir, err := repo.CacheDir()
	if err != nil {
		return "", err
	}
	if err := repo.DownloadInfo(false); err != nil {
		_ = os.Remove(filepath.Join(dir, "info", "main")) // the client would keep a listing that it cannot read
		return "", err
	}
	weights := slices.IndexFunc(weightsFiles, repo.HasFile)
	if weights < 0 {
		return "", errNoWeights
	}
	small := []string{tokenizerFile, tokenizerSettingsFile, vocabularyFile, cardFile}
	small = slices.DeleteFunc(small, func(file string) bool { return !repo.HasFile(file) })

	// The weights come last, so that a snapshot that has them is whole.
	snapshot = filepath.Join(dir, "snapshots", repo.Info().CommitHash)
	if err := fetch(ctx, repo, snapshot, append(small, configFile)...); err != nil {
		return "", err
	}
	return snapshot, fetch(ctx, repo, snapshot, weightsFiles[weights])
}

// fetch checks sizes, because the client keeps half a file that came without a length, as it can through a proxy.
func fetch(ctx context.Context, repo *hub.Repo, snapshot string, files ...string) error {
	sizes := map[string]int64{} // -1 where the hub does not say
	for _, file := range files {
		if exists(filepath.Join(snapshot, file)) {
			continue
		}
		url, err := repo.FileURL(file)
		if err != nil {
			return err
		}
		if _, sizes[file], err = repo.GetDownloadManager().FetchHeader(ctx, url); err != nil {
			return err
		}
	}
	_, err := repo.DownloadFilesCtx(ctx, files...)
	for file, size := range sizes {
		link := filepath.Join(snapshot, file)
		if info, statErr := os.Stat(link); statErr == nil && size >= 0 && info.Size() != size {
			blob, _ := filepath.EvalSymlinks(link)
			err = errors.Join(fmt.Errorf("%s is incomplete: %d of %d bytes came", file, info.Size(), size), os.Remove(blob), os.Remove(link))
		}
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
