package site

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
	"time"
)

// Handler serves the site from memory.
func (s *Site) Handler() (http.Handler, error) {
	files, err := s.hosted()
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), index)
		content, found := files[name]
		if !found {
			http.NotFound(w, r)
			return
		}
		header := w.Header()
		header.Set("Cache-Control", "no-cache")
		if strings.HasPrefix(name, partFolder+"/") {
			header.Set("Cache-Control", "private, max-age=31536000, immutable")
			header.Set("Content-Type", "application/octet-stream")
		}
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Content-Security-Policy", "frame-ancestors 'none'")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
	return mux, nil
}
