package choice_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"shiwake/shared/choice"
)

func TestChoose(t *testing.T) {
	thresholds := []float32{0.5, 0.2, 0.9}
	assert.Equal(t, []int{0, 1}, choice.Choose([]float32{0.5, 0.3, 0.8}, thresholds, false))
	assert.Empty(t, choice.Choose([]float32{0.4, 0.1, 0.8}, thresholds, false))
	assert.Equal(t, []int{2}, choice.Choose([]float32{0.4, 0.1, 0.8}, thresholds, true))
	assert.Empty(t, choice.Choose([]float32{0, 0, 0}, thresholds, true))
}

func ExampleChoose() {
	thresholds := []float32{0.5, 0.5, 0.3}
	fmt.Println(choice.Choose([]float32{0.9, 0.1, 0.4}, thresholds, true))
	fmt.Println(choice.Choose([]float32{0.2, 0.4, 0.1}, thresholds, true))
	// Output:
	// [0 2]
	// [1]
}
