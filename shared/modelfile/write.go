package modelfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"shiwake/shared/jsonout"
)

// alignment is a cache line. The header is padded to it, and tensors keep to it where their sizes allow.
const alignment = 64

// Write writes m as a safetensors file. The same model always gives the same bytes.
// A model that Read would refuse is refused here, before anything is written.
func Write(w io.Writer, m *Model) error {
	m = new(*m)
	m.Encoder.Pooling = cmp.Or(m.Encoder.Pooling, MeanPooling)
	s := m.sizes()
	tensors := m.layout(s)
	err := m.checkSettings(s)
	if err == nil {
		err = m.checkTensors(tensors)
	}
	if err != nil {
		return errors.New("the model cannot be written: " + err.Error())
	}

	tensors = slices.DeleteFunc(tensors, func(t tensor) bool { return len(t.values.bytes()) == 0 })
	// safetensors allows no gaps, so only the order can keep tensors aligned.
	roundness := func(t tensor) int { return bits.TrailingZeros64(uint64(t.size()) | alignment) }
	slices.SortStableFunc(tensors, func(a, b tensor) int { return roundness(b) - roundness(a) })

	text := formatHeader(m, s, tensors)
	parts := [][]byte{append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)}
	for _, t := range tensors {
		parts = append(parts, t.values.bytes())
	}
	copy(parts[0][checksumStart:], checksum(parts[0], parts[1:]...))
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// formatHeader leaves the checksum's digits at zero.
func formatHeader(m *Model, s sizes, tensors layout) string {
	var b strings.Builder
	b.WriteString(opening + strings.Repeat("0", checksumDigits) + `"`)
	metadata := func(key, value string) { b.WriteString("," + quote(key) + ":" + quote(value)) }
	metadata("version", strconv.Itoa(Version))
	for _, setting := range append(m.settings(&s), m.Encoder.layerSettings()...) {
		metadata(setting.key, setting.format())
	}
	for _, key := range slices.Sorted(maps.Keys(m.Origin.Training)) {
		metadata(trainingPrefix+key, m.Origin.Training[key])
	}
	b.WriteString("}")

	offset := 0
	for _, t := range tensors {
		dtype, _ := t.values.dtype()
		end := offset + int(t.size())
		b.WriteString("," + quote(t.name) + `:{"dtype":` + quote(dtype) +
			`,"shape":` + formatIntegers(t.shape...) + `,"data_offsets":` + formatIntegers(offset, end) + "}")
		offset = end
	}
	b.WriteString("}")
	for (lengthSize+b.Len())%alignment != 0 {
		b.WriteByte(' ')
	}
	return b.String()
}

func formatIntegers(list ...int) string { return string(jsonout.Array(nil, list, jsonout.Int)) }
