package evalreport

// The plotting area in the SVG's units, as report.html frames it.
const plotWidth, plotHeight = 400, 280

// plot is a line chart. Its points lie between 0 and 1 on both axes.
type plot struct {
	XName, YName string
	XEnd         float64 // the value that 1 stands for
	Series       []series
}

type series struct {
	Name   string
	Points []point
}

// point is marked if it has a note.
type point struct {
	X, Y float64
	Note string
}

func (p point) Left() int { return int(p.X*plotWidth + 0.5) }

func (p point) Top() int { return int((1-p.Y)*plotHeight + 0.5) }

// tick is a grid line of each axis.
type tick struct {
	point
	XValue, YValue float64
}

func (p plot) Ticks() (ticks []tick) {
	for share := 0.0; share <= 1; share += 0.25 {
		ticks = append(ticks, tick{point{X: share, Y: share}, share * p.XEnd, share * 100})
	}
	return ticks
}
