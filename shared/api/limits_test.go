package api

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

func TestEachLimitAllowsItsValueAndNoMore(t *testing.T) {
	s := start(t, public)
	tags := startWith(t, manyLabels(1000), public)
	blanks := func(n int) []string { return make([]string, n) }
	for words, c := range map[string]struct {
		limit int
		send  func(n int) reply
	}{
		"262144 bytes": {MaxBodyBytes, func(n int) reply { return s.send("POST /v1/classify", strings.Repeat(" ", n), asText) }},
		"1001 texts":   {maxTexts, func(n int) reply { return s.post("/v1/classify", object{"texts": blanks(n)}) }},
		"5001 sentences": {maxSentences, func(n int) reply {
			return s.post("/v1/classify", object{"texts": []string{"はい。", strings.Repeat("はい。", n-1)}})
		}},
		"101000 scores": {maxScores / 1000, func(n int) reply {
			return tags.post("/v1/classify", object{"texts": blanks(n), "allScores": true})
		}},
		"limit of 100000": {maxScores / 1000, func(n int) reply {
			return tags.post("/v1/classify", object{"texts": blanks(n), "threshold": 0})
		}},
		"8001 characters": {maxExplained, func(n int) reply { return s.post("/v1/explain", object{"text": strings.Repeat("あ", n)}) }},
	} {
		assert.Equal(t, 200, c.send(c.limit).status, words)
		c.send(c.limit+1).refused(t, 413, words)
	}
	assert.Len(t, tags.post("/v1/classify", object{"texts": blanks(maxTexts)}).results(t), maxTexts)
}

func TestAModelThatChoosesEveryLabelMeetsTheLimitOfScores(t *testing.T) {
	m := manyLabels(1000)
	clear(m.Thresholds)
	s, long := startWith(t, m, public), "はい"+strings.Repeat(" ", groupBytes/10) // ten make a group
	for _, request := range []func(units int) object{
		func(units int) object { return object{"text": strings.Repeat("はい。", units-1)} },
		func(units int) object { return object{"texts": slices.Repeat([]string{long}, units), "noSplit": true} },
	} {
		assert.Equal(t, 200, s.post("/v1/classify", request(maxScores/1000)).status)
		s.post("/v1/classify", request(maxScores/1000+1)).refused(t, 413, "chose so many labels")
	}
}

func TestLargestAnswerIsNoUnderestimate(t *testing.T) {
	for labels, sentences := range map[int]int{4: maxSentences, 19: maxSentences, 1000: maxScores/1000 - 1} {
		s := startWith(t, manyLabels(labels), public)
		r := s.post("/v1/classify", object{"text": strings.Repeat("はい。", sentences), "threshold": 0})
		require.Equal(t, 200, r.status)
		assert.Less(t, len(r.body), LargestAnswer(s.handler.info.Labels))
		assert.Greater(t, 3*len(r.body), LargestAnswer(s.handler.info.Labels))
	}
}

// sendRaw writes the start of a request, and reads the answer while the rest is still owed.
func sendRaw(t *testing.T, s *httptest.Server, headers, body string, hangUp bool) reply {
	connection, err := net.Dial("tcp", s.Listener.Addr().String())
	require.NoError(t, err)
	defer connection.Close()
	require.NoError(t, connection.SetDeadline(time.Now().Add(time.Minute)))
	_, err = fmt.Fprintf(connection, "POST /v1/classify HTTP/1.1\r\nHost: localhost\r\n%s\r\n%s\r\n\r\n%s", asText, headers, body)
	require.NoError(t, err)
	if hangUp {
		require.NoError(t, connection.(*net.TCPConn).CloseWrite())
	}
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	require.NoError(t, err)
	r := receive(t, response)
	require.NoError(t, conforms(t, httptest.NewRequest(http.MethodPost, "/v1/classify", nil), r))
	return r
}

func TestALargeBodyIsRefusedBeforeItArrives(t *testing.T) {
	s := start(t, public)
	sendRaw(t, s.Server, "Content-Length: 1000000000", "", false).refused(t, 413, "bytes")
	sendRaw(t, s.Server, "Transfer-Encoding: chunked", "ffffff\r\n"+strings.Repeat("a", MaxBodyBytes+1), false).refused(t, 413, "bytes")
}

func TestPartOfABodyIsNeverClassified(t *testing.T) {
	sendRaw(t, start(t, public).Server, "Content-Length: 1000", report, true).refused(t, 400, "broke off")

	impatient := httptest.NewUnstartedServer(New(load(t, modeltest.Model(modelfile.BERT)), public))
	impatient.Config.ReadHeaderTimeout, impatient.Config.ReadTimeout = time.Minute, 50*time.Millisecond
	impatient.Start()
	defer impatient.Close()
	sendRaw(t, impatient, "Content-Length: 1000", report, false).refused(t, 408, "in time")
}

func TestAFullQueueAnswers429(t *testing.T) {
	s := start(t, public)
	s.handler.queue = newQueue(1, 0, maxWait)
	require.NoError(t, s.handler.queue.enter(t.Context()))
	for _, path := range []string{"/v1/classify", "/v1/explain"} {
		s.post(path, object{"text": report}).refused(t, 429, "busy")
	}
	assert.Equal(t, 200, s.send("GET /healthz", "").status)
	s.handler.queue.leave()
	for _, path := range slices.Repeat([]string{"/v1/classify", "/v1/explain"}, 2) {
		assert.Equal(t, 200, s.post(path, object{"text": report}).status)
	}
}

func TestQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(1, 3, maxWait)
		wait := func(ctx context.Context) chan error {
			outcome := make(chan error, 1)
			go func() { outcome <- q.enter(ctx) }()
			synctest.Wait()
			return outcome
		}
		require.NoError(t, q.enter(t.Context()))
		leaving, hangUp := context.WithCancel(t.Context())
		abandoned, first, second := wait(leaving), wait(t.Context()), wait(t.Context())
		assert.Equal(t, errBusy, q.enter(t.Context()))

		hangUp()
		assert.Equal(t, errAbandoned, <-abandoned)
		q.leave()
		assert.NoError(t, <-first)
		began := time.Now()
		assert.Equal(t, errBusy, <-second)
		assert.Equal(t, maxWait, time.Since(began))
		assert.Empty(t, q.waiting)
	})
}

func TestAnAbandonedRequestIsNotWorkedOn(t *testing.T) {
	gone, hangUp := context.WithCancel(t.Context())
	hangUp()
	request := httptest.NewRequestWithContext(gone, http.MethodPost, "/v1/classify", strings.NewReader(report))
	request.Header.Set("Content-Type", "text/plain")
	recorder := httptest.NewRecorder()
	start(t, public).handler.ServeHTTP(recorder, request)
	receive(t, recorder.Result()).refused(t, 400, "closed the connection")
}

func TestAnUnexpectedErrorAnswers500(t *testing.T) {
	recorder := httptest.NewRecorder()
	WriteError(recorder, io.ErrNoProgress)
	r := receive(t, recorder.Result())
	r.refused(t, 500, "internal")
	assert.NoError(t, conforms(t, httptest.NewRequest(http.MethodPost, "/v1/classify", nil), r))
}
