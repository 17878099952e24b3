// Package torchfile reads the tensors of a state dictionary that torch.save wrote, in its zip format
// or the one before it. It runs no code, and checks each size against the file before using it.
//
// The Go libraries for this, gopickle and gotch's copy of it, allocate whatever size a file states.
package torchfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

var (
	errCutShort  = errors.New("it is cut short")
	errMalformed = errors.New("it is not a dictionary of tensors")
	errSizes     = errors.New("it states sizes that it does not have")
)

// legacyOpening is the pickled magic number of the format before PyTorch 1.6.
const legacyOpening = "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19."

// Read returns the tensors in row-major order. They may alias file.
func Read(file []byte) ([]safetensors.NamedTensorView, error) {
	var read func([]byte) (state any, storages map[string][]byte, err error)
	switch {
	case bytes.HasPrefix(file, []byte("PK")):
		read = readZip
	case bytes.HasPrefix(file, []byte(legacyOpening)):
		read = readLegacy
	default:
		return nil, errors.New("torch.save did not write it")
	}
	state, storages, err := read(file)
	if err != nil {
		return nil, err
	}
	return tensors(state, storages, len(file))
}

// readLegacy reads five pickles, and then the storages that the last one lists.
func readLegacy(file []byte) (state any, storages map[string][]byte, err error) {
	c := &cursor{rest: file[len(legacyOpening):]}
	c.unpickle() // the format's version
	c.unpickle() // the writer's system; the values are little-endian on any
	state, references := c.unpickle()
	keys, _ := c.unpickle()

	widths := map[string]uint64{}
	for _, r := range references {
		if key, kind, ok := r.storage(); ok {
			widths[key] = kind.Size()
		}
	}
	storages = map[string][]byte{}
	for _, listed := range items(keys) {
		key, _ := listed.(string)
		count := min(c.number(8), uint64(len(file))) // so that the product cannot wrap
		storages[key] = c.take(count * widths[key])
	}
	return state, storages, c.err
}

func readZip(file []byte) (state any, storages map[string][]byte, err error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, nil, errCutShort
	}
	var pickle cursor
	storages, unread := map[string][]byte{}, uint64(len(file))
	for _, record := range archive.File {
		if record.Method != zip.Store {
			return nil, nil, errors.New("it was compressed after torch.save wrote it")
		}
		offset, err := record.DataOffset()
		size := record.UncompressedSize64
		if err != nil || size > unread || uint64(offset) > uint64(len(file))-size {
			return nil, nil, errSizes
		}
		unread -= size
		content := file[offset:][:size]
		if record.CRC32 != 0 && record.CRC32 != crc32.ChecksumIEEE(content) { // torch can be told to write none
			return nil, nil, errors.New("it does not match its checksums")
		}
		_, name, _ := strings.Cut(record.Name, "/")
		switch key, isStorage := strings.CutPrefix(name, "data/"); {
		case isStorage:
			storages[key] = content
		case name == "data.pkl":
			pickle.rest = content
		case name == "byteorder" && string(content) != "little":
			return nil, nil, errors.New("its values are big-endian")
		}
	}
	state, _ = pickle.unpickle()
	return state, storages, pickle.err
}
