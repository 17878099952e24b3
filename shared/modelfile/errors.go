package modelfile

import "errors"

// Read's errors each wrap one of these.
var (
	ErrNotModel = errors.New("this is not a Shiwake model file; name the file that `trainer train` wrote")
	ErrDamaged  = errors.New("the model file is damaged; copy or download it again")
	ErrNewer    = errors.New("the model file comes from a newer version of Shiwake; upgrade to read it")
)

// Detail adds what was found to one of Read's errors.
// It stands in for fmt.Errorf, since fmt would add a sixth to the engine's download.
func Detail(kind error, found string) error { return &detailed{kind, found} }

type detailed struct {
	kind  error
	found string
}

func (e *detailed) Error() string { return e.kind.Error() + " (" + e.found + ")" }
func (e *detailed) Unwrap() error { return e.kind }
