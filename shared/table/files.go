package table

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Files replaces each folder among paths with the files in and below it, in order of name.
// It returns apart those whose extension is not one that can be read. Hidden files and Excel's
// lock files are left out.
func Files(paths []string) (files, skipped []string, err error) {
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w; check the path", root, errors.Unwrap(err))
		}
		if !info.IsDir() {
			files = append(files, root)
			continue
		}
		before := len(files)
		// The separator makes WalkDir enter a root that is a symbolic link.
		root += string(filepath.Separator)
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || path == root {
				return err
			}
			hidden := strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$")
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case hidden || entry.IsDir():
			case readable(path):
				files = append(files, path)
			default:
				skipped = append(skipped, path)
			}
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
		if len(files) == before {
			return nil, nil, fmt.Errorf("%s: the folder has no text, CSV, TSV, JSON or XLSX file; check that it is the right folder", filepath.Clean(root))
		}
	}
	return files, skipped, nil
}

func readable(path string) bool {
	_, known := formats[extension(path)]
	info, err := os.Stat(path)
	return known && err == nil && info.Mode().IsRegular()
}
