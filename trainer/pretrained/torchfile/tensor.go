package torchfile

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/nlpodyssey/safetensors"
)

// These and storageTypes are the only names that a file may mention.
const (
	orderedDict      global = "collections.OrderedDict"
	rebuildTensor    global = "torch._utils._rebuild_tensor_v2"
	rebuildParameter global = "torch._utils._rebuild_parameter"
)

var storageTypes = map[global]safetensors.DType{
	"torch.FloatStorage": safetensors.F32, "torch.HalfStorage": safetensors.F16, "torch.BFloat16Storage": safetensors.BF16,
	"torch.DoubleStorage": safetensors.F64, "torch.LongStorage": safetensors.I64, "torch.IntStorage": safetensors.I32,
	"torch.ShortStorage": safetensors.I16, "torch.CharStorage": safetensors.I8, "torch.ByteStorage": safetensors.U8,
	"torch.BoolStorage": safetensors.BOOL,
}

const (
	maxDimensions = 8
	// maxSharing bounds the tensors' size over the file's. Tied weights share a storage.
	maxSharing = 4
)

// storage reads the tuple ("storage", type, key, device, size).
func (r reference) storage() (key string, kind safetensors.DType, ok bool) {
	name, _ := item(r.id, 1).(global)
	kind, known := storageTypes[name]
	key, ok = item(r.id, 2).(string)
	return key, kind, ok && known && item(r.id, 5) == nil // a sixth item would make it a view
}

func tensors(state any, storages map[string][]byte, fileSize int) ([]safetensors.NamedTensorView, error) {
	var all []safetensors.NamedTensorView
	room := maxSharing * uint64(fileSize)
	for _, pair := range items(state) {
		name, _ := item(pair, 0).(string)
		v, err := readView(item(pair, 1), storages)
		if err == nil && !v.fits(room) {
			err = errSizes
		}
		if err != nil {
			return nil, fmt.Errorf("%w (at %.80q)", err, name)
		}
		tensor, err := safetensors.NewTensorView(v.kind, v.shape, v.rowMajor())
		if err != nil {
			return nil, err
		}
		room -= tensor.DataLen()
		all = append(all, safetensors.NamedTensorView{Name: name, TensorView: tensor})
	}
	if len(all) == 0 {
		return nil, errMalformed
	}
	return all, nil
}

// view is a tensor as torch keeps it. The offset and strides count elements.
type view struct {
	kind           safetensors.DType
	storage        []byte
	offset         uint64
	shape, strides []uint64
}

func readView(value any, storages map[string][]byte) (v view, err error) {
	c, _ := value.(call)
	if c.function == rebuildParameter {
		c, _ = item(c.arguments, 0).(call)
	}
	r, _ := item(c.arguments, 0).(reference)
	key, kind, isStorage := r.storage()
	offset, hasOffset := item(c.arguments, 1).(uint64)
	shape, strides := items(item(c.arguments, 2)), items(item(c.arguments, 3))
	if c.function != rebuildTensor || !isStorage || !hasOffset || len(shape) != len(strides) || len(shape) > maxDimensions {
		return v, errMalformed
	}
	v = view{kind: kind, storage: storages[key], offset: offset}
	if item(r.id, 4) != uint64(len(v.storage))/kind.Size() {
		return v, errSizes
	}
	for i := range shape {
		length, hasLength := shape[i].(uint64)
		stride, hasStride := strides[i].(uint64)
		if !hasLength || !hasStride {
			return v, errMalformed
		}
		v.shape, v.strides = append(v.shape, length), append(v.strides, stride)
	}
	if len(shape) == 0 { // a scalar
		v.shape, v.strides = []uint64{1}, []uint64{1}
	}
	return v, nil
}

// fits says whether the storage has every element, and whether they take at most room bytes.
func (v view) fits(room uint64) bool {
	if slices.Contains(v.shape, 0) {
		return true
	}
	size, stored, last := v.kind.Size(), uint64(len(v.storage))/v.kind.Size(), v.offset
	for i, length := range v.shape {
		overflow, reach := bits.Mul64(length-1, v.strides[i])
		if length > room/size || overflow != 0 || last >= stored || reach >= stored-last {
			return false
		}
		size, last = size*length, last+reach
	}
	return true
}

// rowMajor copies only where it must: checkpoints converted from TensorFlow hold transposed views.
func (v view) rowMajor() []byte {
	width, count, inOrder := v.kind.Size(), uint64(1), true
	for i, length := range slices.Backward(v.shape) {
		inOrder = inOrder && (length == 1 || v.strides[i] == count)
		count *= length
	}
	switch {
	case count == 0:
		return nil
	case inOrder:
		return v.storage[v.offset*width:][:count*width]
	}
	return v.gather(make([]byte, 0, count*width), v.offset, 0)
}

func (v *view) gather(dst []byte, at uint64, dimension int) []byte {
	width := v.kind.Size()
	for range v.shape[dimension] {
		if dimension+1 < len(v.shape) {
			dst = v.gather(dst, at, dimension+1)
		} else {
			dst = append(dst, v.storage[at*width:][:width]...)
		}
		at += v.strides[dimension]
	}
	return dst
}
