package api

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
)

// field is a member of a JSON request.
type field struct {
	into    any    // a pointer
	holds   string // what to tell a client that sent something else
	inQuery bool   // may be given in the query too, as it must be beside a text/plain body
}

const textField = "text"

// read fills the fields from the query and then from the body. A text/plain body is the field "text".
func read(r *http.Request, fields map[string]field) error {
	plain, err := isPlainText(r.Header)
	if err != nil {
		return err
	}
	body, err := readBody(r)
	if err != nil {
		return err
	}
	if err := readQuery(r.URL.RawQuery, fields); err != nil {
		return err
	}
	if plain {
		return readPlainText(body, fields)
	}
	return readObject(body, fields)
}

func isPlainText(header http.Header) (bool, error) {
	kind, parameters, err := mime.ParseMediaType(header.Get("Content-Type"))
	switch {
	case err != nil || kind != "application/json" && kind != "text/plain":
		return false, wrongType("send the header Content-Type: application/json, or text/plain")
	case !slices.Contains([]string{"", "utf-8", "utf8", "us-ascii"}, strings.ToLower(parameters["charset"])):
		return false, wrongType("the charset %q is not read; send UTF-8", parameters["charset"])
	case !slices.Contains([]string{"", "identity"}, strings.ToLower(header.Get("Content-Encoding"))):
		return false, wrongType("a compressed body is not read; send it without Content-Encoding")
	}
	return kind == "text/plain", nil
}

var errBodyTooLarge = tooLarge("the body is larger than the limit of %d bytes; send fewer or shorter texts in each request", MaxBodyBytes)

func readBody(r *http.Request) ([]byte, error) {
	if r.ContentLength > MaxBodyBytes {
		return nil, errBodyTooLarge
	}
	body, err := io.ReadAll(r.Body)
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, errBodyTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "timeout", "the body did not arrive in time; send it again")
	case err != nil:
		return nil, badRequest("the body broke off; send it again")
	case !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0: // UTF-16 has zeros, and can be valid otherwise
		return nil, badRequest("the body is not UTF-8 text; convert it, as with iconv -f CP932 -t UTF-8 for Shift_JIS")
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF")), nil
}

// readQuery takes each value as JSON, but for a string, which needs no quotes.
func readQuery(query string, fields map[string]field) error {
	values, err := url.ParseQuery(query)
	if err != nil {
		return badRequest("the query is malformed (%v); percent-encode it", err)
	}
	for name, given := range values {
		f := fields[name]
		if !f.inQuery {
			return badRequest("the query has no option %.40q; /openapi.json lists them", name)
		}
		if len(given) > 1 {
			return badRequest("the query gives %q more than once", name)
		}
		if text, isString := f.into.(*string); isString {
			*text = given[0]
		} else if json.Unmarshal([]byte(given[0]), f.into) != nil {
			return badRequest("%q must be %s", name, f.holds)
		}
	}
	return nil
}

// lenient reads half of a surrogate pair, which JavaScript writes for a string cut inside an emoji, as U+FFFD.
var lenient = jsontext.AllowInvalidUTF8(true)

func readObject(body []byte, fields map[string]field) error {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(body, &members, lenient); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return badRequest("the body is not valid JSON at byte %d: %v", syntax.ByteOffset, syntax.Err)
		}
		return badRequest(`the body must be a JSON object, such as {"text": "..."}`)
	}
	for name, value := range members {
		f, known := fields[name]
		if !known {
			return badRequest("the body has the unknown field %.40q; /openapi.json lists the fields", name)
		}
		if value.Kind() != 'n' && json.Unmarshal(value, f.into, lenient) != nil {
			return badRequest("%q must be %s", name, f.holds)
		}
	}
	return nil
}

func readPlainText(body []byte, fields map[string]field) error {
	// fetch() calls a string text/plain unless told otherwise. Classifying the JSON's own text would look like success.
	var request struct {
		Text  jsontext.Value `json:"text"`
		Texts jsontext.Value `json:"texts"`
	}
	if json.Unmarshal(body, &request, lenient) == nil && (request.Text != nil || request.Texts != nil) {
		return wrongType("the body is a JSON request, but was sent as text/plain; send the header Content-Type: application/json")
	}
	*fields[textField].into.(**string) = new(string(body))
	return nil
}
