package loop

import (
	"math"
	"math/rand/v2"

	"shiwake/trainer/job"
	"shiwake/trainer/weights"
)

// headUnits is the width of the head's hidden layer.
const headUnits = 128

// withHead returns the job's encoder under a new head. Each output starts at its label's prior, so
// that the first steps are not spent learning that most labels are absent.
func withHead(j *job.Job, random *rand.Rand) *weights.Model[weights.Array] {
	m := *j.Model
	m.Hidden = randomLinear(headUnits, m.Width, random)
	m.Output = randomLinear(j.Labels, headUnits, random)
	positives := make([]float64, j.Labels)
	for _, example := range j.Train {
		for _, label := range example.Labels {
			positives[label]++
		}
	}
	for label, n := range positives {
		m.Output.Bias.Values[label] = float32(math.Log((n + 1) / (float64(len(j.Train)) - n + 1)))
	}
	return &m
}

func randomLinear(outputs, inputs int, random *rand.Rand) weights.Affine[weights.Array] {
	values := make([]float32, outputs*inputs)
	for i := range values {
		values[i] = (2*random.Float32() - 1) / float32(math.Sqrt(float64(inputs)))
	}
	return weights.Affine[weights.Array]{
		Weight: weights.Array{Shape: []int{outputs, inputs}, Values: values},
		Bias:   weights.Array{Shape: []int{outputs}, Values: make([]float32, outputs)},
	}
}
