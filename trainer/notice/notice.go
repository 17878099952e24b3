// Package notice credits what a model file was made from, for the exports that carry one.
package notice

import (
	"fmt"
	"strings"

	"shiwake/shared/ipadic"
	"shiwake/shared/modelfile"
	"shiwake/shared/token"
)

// File is the name under which the build and the exports keep the licences.
const File = "shiwake-licences.txt"

// Of returns what follows the code's licences. It is safe inside an HTML script element.
func Of(m *modelfile.Model) string {
	text := fmt.Sprintf("\n\n======== The model ========\n\nIt was fine-tuned from the encoder %q, whose model card gives its licence as %q.\n",
		m.Origin.Encoder, m.Origin.Licence)
	if token.NeedsMeCab(m.Tokenizer) {
		text += "\nIt includes IPADIC:\n\n" + ipadic.Notice
	}
	return strings.ReplaceAll(text, "<", "&lt;")
}
