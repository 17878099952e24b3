package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"shiwake/shared/cores"
)

// maxHeader is the limit that safetensors sets.
const maxHeader = 100_000_000

// Read checks a model file and returns its model, whose tensors alias data.
// Every shape agrees with the Config, and every value is finite and within its limit.
func Read(data []byte) (*Model, error) {
	h, body, err := split(data)
	if h.metadata["format"] != formatName && !bytes.HasPrefix(data[min(len(data), lengthSize):], []byte(opening)) {
		return nil, ErrNotModel
	}
	// The version comes first: a newer format may differ in everything else.
	if version, _ := strconv.Atoi(h.metadata["version"]); version > Version {
		return nil, Detail(ErrNewer, "it has format "+strconv.Itoa(version)+", and this version reads "+strconv.Itoa(Version))
	}
	if err != nil {
		return nil, Detail(ErrDamaged, err.Error())
	}
	if uintptr(unsafe.Pointer(unsafe.SliceData(body)))%4 != 0 {
		body = bytes.Clone(body) // floats must be aligned
	}
	var m *Model
	var intact bool
	cores.Together(
		func() { intact = len(data) >= checksumEnd && checksum(data) == h.metadata["checksum"] },
		func() { m, err = assemble(h, body) })
	if !intact {
		return nil, Detail(ErrDamaged, "its "+strconv.Itoa(len(data))+" bytes do not match its checksum")
	}
	if err != nil {
		return nil, Detail(ErrDamaged, err.Error())
	}
	return m, nil
}

// split parts a safetensors file into its header and its tensors' bytes.
func split(data []byte) (h header, body []byte, err error) {
	if len(data) < lengthSize || binary.LittleEndian.Uint64(data) > uint64(min(len(data)-lengthSize, maxHeader)) {
		return h, nil, errors.New("it ends inside its header")
	}
	end := lengthSize + int(binary.LittleEndian.Uint64(data))
	if h, err = parseHeader(string(data[lengthSize:end])); err != nil {
		return h, nil, errors.New("its header is unreadable")
	}
	return h, data[end:], nil
}

func assemble(h header, body []byte) (*Model, error) {
	if h.metadata["version"] != strconv.Itoa(Version) {
		return nil, errors.New("it has no valid version")
	}
	m, s, err := readSettings(h.metadata)
	if err != nil {
		return nil, err
	}
	if err := checkOffsets(h.entries, len(body)); err != nil {
		return nil, err
	}
	tensors := m.layout(s)
	for _, t := range tensors {
		e, present := h.entries[t.name]
		if !present {
			continue // the check below knows which tensors are optional
		}
		start, end := e.offsets[0], e.offsets[1]
		dtype, width := t.values.dtype()
		if e.dtype != dtype || !slices.Equal(e.shape, t.shape) || int64(end-start) != t.size() || start%width != 0 {
			return nil, errors.New("tensor " + t.name + " has the wrong type, shape or place")
		}
		t.values.alias(body[start:end:end], t.shape)
		delete(h.entries, t.name)
	}
	if len(h.entries) > 0 {
		return nil, errors.New("it has a tensor that its encoder has no use for")
	}
	return m, m.checkTensors(tensors)
}

func readSettings(metadata map[string]string) (*Model, sizes, error) {
	m := &Model{}
	var s sizes
	if err := parseSettings(m.settings(&s), metadata); err != nil {
		return nil, s, err
	}
	layers := min(max(s.layers, 0), maxLayers) // checkSettings refuses any other number
	m.Encoder.Layers, m.Encoder.Attention = make([]Layer, layers), make([]Attention, layers)
	if err := parseSettings(m.Encoder.layerSettings(), metadata); err != nil {
		return nil, s, err
	}
	m.Origin.Training = map[string]string{}
	for key, value := range metadata {
		if name, ok := strings.CutPrefix(key, trainingPrefix); ok {
			m.Origin.Training[name] = value
		}
	}
	return m, s, m.checkSettings(s)
}

// checkOffsets makes sure that the tensors fill the body with no overlap,
// which matters because the encoder rearranges them in place.
func checkOffsets(entries map[string]entry, size int) error {
	errOffsets := errors.New("its tensors overlap or leave gaps")
	ends := make(map[int]int, len(entries))
	for _, e := range entries {
		if len(e.offsets) != 2 || e.offsets[1] <= e.offsets[0] {
			return errOffsets
		}
		ends[e.offsets[0]] = e.offsets[1]
	}
	position := 0
	for range len(entries) {
		var found bool
		if position, found = ends[position]; !found {
			return errOffsets
		}
	}
	if position != size {
		return errOffsets
	}
	return nil
}
