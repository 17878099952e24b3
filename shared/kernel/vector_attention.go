package kernel

import (
	"unsafe"

	"shiwake/shared/kernel/internal/spec"
)

// attention is the state of one Attend.
type attention struct {
	heads, headWidth int
	steps            [3]float32
	factors          [3]float32
	records          []int32   // (3, heads, panels) records, as spec.ShortenArgs describes
	bounds           []float32 // (panels, 2, lanes), as spec.AttendArgs describes
	seen             []Span    // for each two query panels, the key panels that they see
}

// panelsPerPart is even, and makes a part long enough to be worth claiming.
const panelsPerPart = 16

func (v *vector) Attend(out, qkv *Tensor, heads int, sight []Span) {
	out.Resize(qkv.tokens)
	v.out, v.x, v.heads, v.headWidth = out, qkv, heads, out.features/heads
	v.steps, v.factors = attentionSteps(v.headWidth), [3]float32{sharpness(v.headWidth), 1, 1}
	v.records = sized(v.records, 3*heads*qkv.room()*v.recordWords())
	v.setBounds(sight)
	v.each(3*qkv.panels(), (*vector).shortenPanel)
	v.each(heads*divideUp(qkv.panels(), panelsPerPart), (*vector).attendPanels)
}

func (v *vector) recordWords() int { return (1 + divideUp(v.headWidth, 2)) * v.Lanes }

func (v *vector) record(third, head, panel int) unsafe.Pointer {
	return unsafe.Pointer(&v.records[((third*v.heads+head)*v.x.panels()+panel)*v.recordWords()])
}

// setBounds lets lanes past the last token see what it sees.
func (v *vector) setBounds(sight []Span) {
	v.bounds, v.seen = sized(v.bounds, 2*v.x.room()*v.Lanes), sized(v.seen, v.x.room()/2)
	var all Span
	for panel := range v.x.panels() {
		if panel%2 == 0 {
			all = sight[panel*v.Lanes]
		}
		for lane := range v.Lanes {
			sees := sight[min(panel*v.Lanes+lane, v.x.tokens-1)]
			v.bounds[2*panel*v.Lanes+lane] = (0.5 - float32(sees.From)) * spec.Far
			v.bounds[(2*panel+1)*v.Lanes+lane] = (float32(sees.To) - 0.5) * spec.Far
			all = Span{min(all.From, sees.From), max(all.To, sees.To)}
		}
		v.seen[panel/2] = Span{all.From / v.Lanes, divideUp(all.To, v.Lanes)}
	}
}

func (v *vector) shortenPanel(t *thread, part int) {
	panel, third := part/3, part%3
	t.shorten = spec.ShortenArgs{
		Out: v.record(third, 0, panel), In: v.x.at(panel, third*v.out.features),
		OutStride: 4 * v.x.panels() * v.recordWords(), Heads: v.heads, HeadWidth: v.headWidth,
		Step: v.steps[third], Factor: v.factors[third],
	}
	kernel := spec.ShortenPairs
	if third == values {
		kernel = spec.ShortenValues
	}
	v.run(kernel, unsafe.Pointer(&t.shorten))
}

func (v *vector) attendPanels(t *thread, part int) {
	panels := v.x.panels()
	parts := divideUp(panels, panelsPerPart)
	head, first := part/parts, part%parts*panelsPerPart
	t.scores = sized(t.scores, 2*v.x.room()*v.Lanes*v.Lanes)
	a := &t.attend
	*a = spec.AttendArgs{
		OutStride: v.out.stride(), Record: 4 * v.recordWords(), Scores: unsafe.Pointer(&t.scores[0]),
		HeadWidth: v.headWidth, Pairs: divideUp(v.headWidth, 2),
	}
	for panel := first; panel < min(first+panelsPerPart, panels); panel += 2 {
		seen := v.seen[panel/2]
		a.Out, a.Queries = v.out.at(panel, head*v.headWidth), v.record(queries, head, panel)
		a.Keys, a.Values = v.record(keys, head, seen.From), v.record(values, head, seen.From)
		a.Bounds = unsafe.Pointer(&v.bounds[2*panel*v.Lanes])
		a.KeyPanels, a.First = seen.To-seen.From, float32(seen.From*v.Lanes)*spec.Far
		v.run(widest(spec.Attend, panels-panel), unsafe.Pointer(a))
	}
}
