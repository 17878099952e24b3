package train

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// Caution says where the dev figures rest on too few rows to mean much.
func (p *Plan) Caution(log io.Writer) {
	const scarceBelow, named = 5, 10
	if n := len(p.Dev.Rows); n < fewDevRows {
		// This is the widest 95% interval of a share.
		fmt.Fprintf(log, "These figures mean little: with only %d dev rows, chance alone moves them by up to %.0f points. Label more rows before you rely on them.\n", n, 98/math.Sqrt(float64(n)))
	}
	var scarce []string
	for label, n := range p.Job.LabelUses() {
		if n < scarceBelow {
			scarce = append(scarce, fmt.Sprintf("%s (%d)", p.labels.Names[label], n))
		}
	}
	if len(scarce) > named {
		scarce = append(scarce[:named], fmt.Sprintf("and %d more", len(scarce)-named))
	}
	if scarce != nil {
		fmt.Fprintf(log, "Labels with fewer than %d training rows will often be missed, and their figures mean little: %s\n", scarceBelow, strings.Join(scarce, ", "))
	}
}
