package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

// KeyVariable is the environment variable, or the worker's secret, that holds the bearer key.
const KeyVariable = "SHIWAKE_API_KEY"

// ReadKey returns the key, or "" if there is none. HTTP drops the white space around a header's
// value, so a key that was stored with a line break could otherwise never match.
func ReadKey(getenv func(name string) string) string {
	return strings.TrimSpace(getenv(KeyVariable))
}

func (a Access) check(r *http.Request) error {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case a.Key == "" && a.Public, a.OpenHealth && r.URL.Path == HealthPath:
		return nil
	case a.Key == "":
		return refuse(http.StatusUnauthorized, "closed", "this server answers nobody until its owner sets the secret %s", KeyVariable)
	case !strings.EqualFold(scheme, "Bearer"):
		return refuse(http.StatusUnauthorized, "no-key", "this server needs its key; send the header Authorization: Bearer KEY")
	case !sameKey(strings.TrimSpace(given), a.Key):
		return refuse(http.StatusUnauthorized, "wrong-key", "the key is not the one in this server's %s", KeyVariable)
	}
	return nil
}

// sameKey compares hashes, so that its time does not even tell the key's length.
func sameKey(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
