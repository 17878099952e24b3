package pretrained

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"shiwake/trainer/pretrained/torchfile"
	"shiwake/trainer/weights"
)

// checkpoint reads tensors by name. After the first error it returns empty ones and keeps that error.
type checkpoint struct {
	file    string
	tensors map[string]safetensors.TensorView
	err     error
}

func openCheckpoint(dir string) (*checkpoint, error) {
	file, err := weightsIn(dir)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return nil, err
	}
	read := readSafetensors
	if file == torchFile {
		read = torchfile.Read
	}
	tensors, err := read(data)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w. Fetch %s again, or save the encoder with transformers' save_pretrained", file, err, filepath.Join(dir, file))
	}
	c := &checkpoint{file: file, tensors: map[string]safetensors.TensorView{}}
	// Checkpoints saved with a task head prefix the encoder's names, and early ones spell norms otherwise.
	oldNorms := strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	for _, tensor := range tensors {
		name := tensor.Name
		for _, prefix := range []string{"bert.", "roberta.", "model."} {
			name = strings.TrimPrefix(name, prefix)
		}
		c.tensors[oldNorms.Replace(name)] = tensor.TensorView
	}
	return c, nil
}

func readSafetensors(data []byte) ([]safetensors.NamedTensorView, error) {
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, err
	}
	return file.Tensors(), nil
}

func (c *checkpoint) fail(format string, args ...any) weights.Array {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return weights.Array{}
}

// rows returns the given rows of a matrix, without decoding the others.
func (c *checkpoint) rows(name string, rows []int32, width int) weights.Array {
	tensor := c.tensors[name]
	shape := tensor.Shape()
	if len(shape) != 2 || shape[1] != uint64(width) || shape[0] <= uint64(slices.Max(rows)) {
		return c.fail("%s lacks %s with %d rows of %d", c.file, name, slices.Max(rows)+1, width)
	}
	size := width * int(tensor.DType().Size())
	values := make([]float32, 0, len(rows)*width)
	for _, row := range rows {
		values = c.decode(values, tensor.DType(), tensor.Data()[int(row)*size:][:size])
	}
	return weights.Array{Shape: []int{len(rows), width}, Values: values}
}

func (c *checkpoint) array(name string, shape ...int) weights.Array {
	tensor := c.tensors[name]
	if !slices.EqualFunc(tensor.Shape(), shape, func(got uint64, want int) bool { return got == uint64(want) }) {
		return c.fail("%s lacks %s of shape %v", c.file, name, shape)
	}
	values := make([]float32, 0, tensor.DataLen()/tensor.DType().Size())
	return weights.Array{Shape: shape, Values: c.decode(values, tensor.DType(), tensor.Data())}
}

// affine reads a weight and, where there is one, its bias.
func (c *checkpoint) affine(name string, shape ...int) (a weights.Affine[weights.Array]) {
	a.Weight = c.array(name+".weight", shape...)
	if _, ok := c.tensors[name+".bias"]; ok {
		a.Bias = c.array(name+".bias", shape[0])
	}
	return a
}

func (c *checkpoint) decode(dst []float32, kind safetensors.DType, data []byte) []float32 {
	for element := range slices.Chunk(data, int(kind.Size())) {
		switch kind {
		case safetensors.F32:
			dst = append(dst, math.Float32frombits(binary.LittleEndian.Uint32(element)))
		case safetensors.BF16:
			dst = append(dst, math.Float32frombits(uint32(binary.LittleEndian.Uint16(element))<<16))
		case safetensors.F16:
			dst = append(dst, float16.Frombits(binary.LittleEndian.Uint16(element)).Float32())
		default:
			c.fail("%s holds %v tensors, where 16- or 32-bit floats are needed", c.file, kind)
			return dst
		}
	}
	return dst
}
