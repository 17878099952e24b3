// Package summary is what a user is told about adapting a model. It stands apart from package adapt
// so that the page can show it without linking the fitting.
package summary

// FewestReports is the number of reports that the cross-validation needs: one for each of refit.Folds.
const FewestReports = 5

// F1 is a pair of figures between 0 and 1.
type F1 struct{ Macro, Micro float64 }

// Summary compares the old head with the new one on the user's rows.
type Summary struct {
	Before, After F1   // After is cross-validated
	Better        bool // otherwise the old head was kept
	Seen          bool // the model had learned from some of the rows, so both figures are too high

	// What changed, if the new head is better.
	Added, Dropped []string // labels
	PlacesDropped  bool     // a sentence's place in its report no longer counts
}
