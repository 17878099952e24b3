package cores_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"shiwake/shared/cores"
)

func TestEachJobIsDoneOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		done := make([]int, n)
		cores.Each(n, func(job int) { done[job]++ })
		assert.Equal(t, slices.Repeat([]int{1}, n), done)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	assert.PanicsWithValue(t, "fault", func() { cores.Each(9, func(int) { panic("fault") }) })
}
