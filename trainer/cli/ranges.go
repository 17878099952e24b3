package cli

import (
	"fmt"
	"math"
	"reflect"

	"github.com/alecthomas/kong"
)

// checkRanges refuses a number outside the `range:"LOW HIGH"` of its option, which is a pointer.
func checkRanges(flags []*kong.Flag) error {
	for _, flag := range flags {
		if !flag.Tag.Has("range") || flag.Target.IsNil() {
			continue
		}
		var low, high float64
		if _, err := fmt.Sscan(flag.Tag.Get("range"), &low, &high); err != nil {
			return err
		}
		if n := flag.Target.Elem().Convert(reflect.TypeFor[float64]()).Float(); n < low || n > high || math.IsNaN(n) {
			return fmt.Errorf("--%s must lie between %v and %v", flag.Name, low, high)
		}
	}
	return nil
}
