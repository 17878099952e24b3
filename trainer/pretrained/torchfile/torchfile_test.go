package torchfile_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/trainer/pretrained/torchfile"
)

// trainer/testdata/make_japanese.py writes the samples.
var formats = []string{"zip.bin", "legacy.bin"}

func sample(t testing.TB, name string) []byte {
	file, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return file
}

func TestTensorsEqualTorchs(t *testing.T) {
	expected, err := safetensors.Deserialize(sample(t, "expected.safetensors"))
	require.NoError(t, err)
	for _, format := range formats {
		tensors, err := torchfile.Read(sample(t, format))
		require.NoError(t, err, format)
		require.Len(t, tensors, len(expected.Tensors()))
		for _, got := range tensors {
			want, _ := expected.Tensor(got.Name)
			assert.Equal(t, want.DType(), got.TensorView.DType(), got.Name)
			assert.Equal(t, want.Shape(), got.TensorView.Shape(), got.Name)
			assert.Equal(t, string(want.Data()), string(got.TensorView.Data()), got.Name)
		}
	}
}

// legacy is a file in the older format around one pickle, with a storage "0" of the bytes 1 to 4.
func legacy(state string) []byte {
	return []byte("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.M\xe9\x03.}." + state +
		".]U\x010a.\x04\x00\x00\x00\x00\x00\x00\x00\x01\x02\x03\x04")
}

// tensor takes the pickles of its storage's size and of its offset, shape and strides.
func tensor(stored, offset, shape, strides string) string {
	return "ctorch._utils\n_rebuild_tensor_v2\n((U\x07storagectorch\nByteStorage\nU\x010U\x03cpu" + stored + "NtQ" +
		offset + "(" + shape + "t(" + strides + "t\x89NtR"
}

const zero, one, two, four, huge = "K\x00", "K\x01", "K\x02", "K\x04", "\x8a\x08\x00\x00\x00\x00\x00\x00\x00\x40"

func TestPython2PassesPairs(t *testing.T) {
	tensors, err := torchfile.Read(legacy("ccollections\nOrderedDict\n]](U\x01w" + tensor(four, one, two, two) + "ea\x85R"))
	require.NoError(t, err)
	assert.Equal(t, "w", tensors[0].Name)
	assert.Equal(t, []byte{2, 4}, tensors[0].TensorView.Data())
}

func TestCodeIsRefusedByName(t *testing.T) {
	_, err := torchfile.Read(legacy("cbuiltins\nprint\nU\x02hi\x85R"))
	assert.ErrorContains(t, err, `"builtins.print"`)
}

func TestLyingSizesAreRefused(t *testing.T) {
	for name, value := range map[string]string{
		"storage":         tensor(huge, zero, four, one),
		"offset":          tensor(four, one, four, one),
		"negative offset": tensor(four, "J\xff\xff\xff\xff", two, one),
		"shape":           tensor(four, zero, huge, one),
		"stride":          tensor(four, zero, "K\x05", huge),
		"repeated":        tensor(four, zero, huge+four, zero+one),
		"shared":          tensor(four, zero, "K\xff", zero) + "q\x00" + strings.Repeat("sU\x01wh\x00", 9),
	} {
		_, err := torchfile.Read(legacy("}U\x01w" + value + "s"))
		assert.ErrorContains(t, err, "sizes that it does not have", name)
	}
	_, err := torchfile.Read(legacy("X\xff\xff\xff\xff"))
	assert.ErrorContains(t, err, "cut short")
}

func TestDamage(t *testing.T) {
	for _, format := range formats {
		file := sample(t, format)
		for at := range file {
			_, err := torchfile.Read(file[:at])
			require.Error(t, err, "%s cut to %d bytes", format, at)
			changed := slices.Clone(file)
			changed[at] ^= 1 << (at % 8)
			checkRead(t, changed)
		}
	}
	_, err := torchfile.Read(bytes.Replace(sample(t, "zip.bin"), []byte("cube"), []byte("tube"), 1))
	assert.ErrorContains(t, err, "checksum")
}

// checkRead requires that whatever is read stays in proportion to the file.
func checkRead(t *testing.T, file []byte) {
	tensors, _ := torchfile.Read(file)
	total := 0
	for _, tensor := range tensors {
		total += len(tensor.TensorView.Data())
	}
	require.LessOrEqual(t, total, 4*len(file))
}

func FuzzRead(f *testing.F) {
	for _, format := range formats {
		f.Add(sample(f, format))
	}
	f.Add(legacy("}U\x01w" + tensor(four, zero, two+two, one+two) + "s"))
	f.Fuzz(checkRead)
}
