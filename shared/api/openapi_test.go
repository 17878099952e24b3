package api

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDescriptionIsValidAndHasEveryRoute(t *testing.T) {
	doc, err := openAPI()
	require.NoError(t, err)
	require.NoError(t, doc.Validate(t.Context()))
	assert.ElementsMatch(t, slices.Collect(maps.Keys(routes)), slices.Collect(maps.Keys(doc.Paths.Map())))
	for path, route := range routes {
		assert.Equal(t, route.methods[:1], slices.Collect(maps.Keys(doc.Paths.Value(path).Operations())), path)
	}
	assert.Equal(t, description, start(t, public).send("GET /openapi.json", "").body)
}

func TestDescriptionStatesTheLimits(t *testing.T) {
	doc, err := openAPI()
	require.NoError(t, err)
	schemas := doc.Components.Schemas
	for name, limit := range limits {
		assert.EqualValues(t, limit, schemas["Limits"].Value.Properties[name].Value.Example, name)
	}
	assert.EqualValues(t, maxTexts, *schemas["ClassifyRequest"].Value.Properties["texts"].Value.MaxItems)
	assert.EqualValues(t, maxExplained, *schemas["ExplainRequest"].Value.Properties["text"].Value.MaxLength)
	for _, path := range []string{"/v1/classify", "/v1/explain"} {
		assert.Contains(t, doc.Paths.Value(path).Post.RequestBody.Value.Description, strconv.Itoa(MaxBodyBytes))
	}
}

// The other tests rely on this check, so it has to be able to fail.
func TestDescriptionRejectsWrongAnswers(t *testing.T) {
	request := httptest.NewRequest(http.MethodPost, "/v1/classify", nil)
	header := http.Header{"Content-Type": {"application/json"}}
	require.NoError(t, conforms(t, request, reply{200, header, []byte(`{"results":[{"labels":[],"scores":{}}]}`)}))
	for body, status := range map[string]int{
		`{"results":[{"labels":[]}]}`:                        200,
		`{"results":[{"labels":[],"scores":{"a":2}}]}`:       200,
		`{"results":[{"labels":[],"scores":{},"extra":1}]}`:  200,
		`{"error":{"code":"busy","message":"another code"}}`: 413,
		`{"error":{"code":"busy","message":"unlisted"}}`:     503,
	} {
		assert.Error(t, conforms(t, request, reply{status, header, []byte(body)}), body)
	}
}
