package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const withKey = "Authorization: Bearer s3cret,key"

func eachRoute(send func(line string)) {
	for path, route := range routes {
		send(route.methods[0] + " " + path)
	}
}

func TestWithoutAKeyNobodyIsAnswered(t *testing.T) {
	s := start(t, Access{})
	eachRoute(func(line string) {
		for _, header := range []string{"Accept: */*", "Authorization: Bearer", "Authorization: Bearer undefined"} {
			s.send(line, report, asText, header).refused(t, 401, KeyVariable)
		}
	})
}

func TestAKeyIsNeededEverywhereOnceItIsSet(t *testing.T) {
	for _, isPublic := range []bool{false, true} {
		s := start(t, Access{Key: "s3cret,key", Public: isPublic})
		eachRoute(func(line string) {
			for header, code := range map[string]string{
				"Accept: */*":                       "no-key",
				"Authorization: s3cret,key":         "no-key",
				"Authorization: Basic s3cret,key":   "no-key",
				"Authorization: Bearer":             "wrong-key",
				"Authorization: Bearer s3cret":      "wrong-key",
				"Authorization: Bearer s3cret,key2": "wrong-key",
				"Authorization: Bearer S3CRET,KEY":  "wrong-key",
			} {
				s.send(line, report, asText, header).refused(t, 401, code)
			}
			assert.Equal(t, 200, s.send(line, report, asText, withKey).status)
			assert.Equal(t, 200, s.send(line, report, asText, "Authorization: bearer  s3cret,key").status)
		})
		s.send("GET /elsewhere", "").refused(t, 401, "no-key")
	}
}

func TestOpenHealthOpensNothingElse(t *testing.T) {
	s := start(t, Access{Key: "k", OpenHealth: true})
	eachRoute(func(line string) {
		assert.Equal(t, line == "GET /healthz", s.send(line, report, asText).status == 200, line)
	})
}

func TestReadKey(t *testing.T) {
	for stored, want := range map[string]string{"": "", " \n": "", "key\r\n": "key"} {
		assert.Equal(t, want, ReadKey(func(name string) string { return map[string]string{"SHIWAKE_API_KEY": stored}[name] }))
	}
}

const (
	fromApp   = "Origin: https://app.example"
	preflight = "Access-Control-Request-Method: POST"
	allowed   = "Access-Control-Allow-Origin"
)

func TestOtherSitesAreRefusedUntilNamed(t *testing.T) {
	for _, origins := range []Origins{nil, {"https://app.example.com", "http://app.example"}} {
		s := start(t, Access{Public: true, Origins: origins})
		for _, r := range []reply{
			s.send("OPTIONS /v1/classify", "", fromApp, preflight),
			s.send("POST /v1/classify", report, asText, fromApp),
			s.send("POST /v1/classify", report, asText, "Origin: null", "Sec-Fetch-Site: cross-site"),
		} {
			r.refused(t, 403, "--allow-origin")
			assert.Empty(t, r.header.Get(allowed))
		}
		assert.Empty(t, s.send("GET /v1/model", "", fromApp).header.Get(allowed))
		assert.Equal(t, 200, s.send("POST /v1/classify", report, asText, "Origin: "+s.URL).status, "its own page may call")
	}
}

func TestANamedSiteCanReadAnswersAndErrors(t *testing.T) {
	for _, origins := range []Origins{{"https://other.example", "https://app.example"}, {"*"}} {
		s := start(t, Access{Key: "s3cret,key", Origins: origins})
		asked := s.send("OPTIONS /v1/classify", "", fromApp, preflight)
		assert.Equal(t, "Authorization, Content-Type", asked.header.Get("Access-Control-Allow-Headers"))
		for status, r := range map[int]reply{
			204: asked,
			200: s.send("POST /v1/classify", report, asText, fromApp, withKey),
			401: s.send("POST /v1/classify", report, asText, fromApp),
		} {
			assert.Equal(t, status, r.status)
			assert.Equal(t, "https://app.example", r.header.Get(allowed))
			assert.Equal(t, "Origin", r.header.Get("Vary"))
		}
	}
}

func TestParseOrigins(t *testing.T) {
	origins, err := ParseOrigins([]string{" HTTPS://App.Example/", "https://a.example:443", "http://a.example:443", "http://[::1]:8080", "*"})
	require.NoError(t, err)
	assert.Equal(t, Origins{"https://app.example", "https://a.example", "http://a.example:443", "http://[::1]:8080", "*"}, origins)
	for _, typed := range []string{"", "app.example", "null", "https://*.example", "https://app.example/page", "https://例.jp"} {
		_, err := ParseOrigins([]string{typed})
		assert.ErrorContains(t, err, "is not an origin", typed)
	}
}
