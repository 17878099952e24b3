// Package wire is what the page and the worker that runs package batch say to each other, as JSON.
package wire

// Layout says where a file's reports are. What is left empty is recognised.
type Layout struct {
	Sheet  string
	Column string // of the text
	Doc    string // the column of report ids
	Breaks string // what separates the reports of plain text
}

// The values of Layout.Breaks.
const (
	AtLines      = "line"
	AtBlankLines = "blank"
	Nowhere      = "none"
)

// Opening is a file's name and layout, and what has to be known of the model.
type Opening struct {
	Name string
	Layout
	Labels    []string
	WholeText bool
}

// Outline describes a file that was read.
type Outline struct {
	Layout                         // as given or recognised
	Sheets, Columns, Docs []string // to choose from
	Unclear               bool     // nothing was read, because the user has to choose
	Rows, Chunks          int
}

// Tally counts the results so far.
type Tally struct {
	RowsDone, Units int
	Labelled        []int // units per label
	Unlabelled      int
}

// Entry is one unit, as the page lists it.
type Entry struct {
	Line   int
	Text   string
	Labels []int
	Scores []float32 // of Labels
}
