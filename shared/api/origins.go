package api

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Origins names sites as a browser's Origin header does. "*" stands for every site.
type Origins []string

const everyOrigin = "*"

var originShape = regexp.MustCompile(`^[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]+)?$`)

// ParseOrigins accepts origins as people copy them from an address bar.
func ParseOrigins(typed []string) (Origins, error) {
	origins := make(Origins, len(typed))
	for i, text := range typed {
		origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
		for scheme, usualPort := range map[string]string{"http://": ":80", "https://": ":443"} {
			if strings.HasPrefix(origin, scheme) {
				origin = strings.TrimSuffix(origin, usualPort)
			}
		}
		if origin != everyOrigin && !originShape.MatchString(origin) {
			return nil, fmt.Errorf("%q is not an origin; give a scheme and an ASCII host with no path, such as https://app.example.com, or * alone", text)
		}
		origins[i] = origin
	}
	return origins, nil
}

var sameOrigin http.CrossOriginProtection

// admit lets a named site read the answer. Any other site is refused outright: a browser sends
// text/plain without asking first, so hiding the answer alone would still let it use the processor.
func (o Origins) admit(header http.Header, r *http.Request) error {
	header.Set("Vary", "Origin")
	origin := r.Header.Get("Origin")
	if origin == "" || !slices.Contains(o, origin) && !slices.Contains(o, everyOrigin) {
		if isPreflight(r) || sameOrigin.Check(r) != nil {
			return refuse(http.StatusForbidden, "origin", "pages of other sites may not call this server; its owner can name yours with --allow-origin")
		}
		return nil
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After")
	if isPreflight(r) {
		header.Set("Access-Control-Allow-Methods", "GET, POST")
		header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
		header.Set("Access-Control-Max-Age", "7200")
	}
	return nil
}

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
}
