package classifier

import (
	"io/fs"
	"os"
)

// Open loads the model file at path.
func Open(path string) (*Classifier, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, err := Load(data)
	if err != nil {
		return nil, &fs.PathError{Op: "load", Path: path, Err: err}
	}
	return c, nil
}
