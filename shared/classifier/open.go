package classifier

import (
	"bytes"
	"io/fs"
	"os"
)

// Open loads the model file at path. Its errors name the file, and wrap those of Load.
func Open(path string) (*Classifier, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return loadFile(path, file)
}

// OpenFS is Open for a file in fsys, such as a model embedded in the program.
func OpenFS(fsys fs.FS, name string) (*Classifier, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	return loadFile(name, file)
}

func loadFile(name string, file fs.File) (*Classifier, error) {
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(modelMemory(int(info.Size()) + bytes.MinRead)) // which grows for a pipe
	if _, err := data.ReadFrom(file); err != nil {
		return nil, err
	}
	c, err := Load(data.Bytes())
	if err != nil {
		return nil, &fs.PathError{Op: "load", Path: name, Err: err}
	}
	return c, nil
}
