package cli

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"shiwake/shared/api"
)

// handler serves the API, and the page only where there is no key: the page runs the model in the
// browser, so whoever can open it has the model file.
func (c *serveCmd) handler(stopping context.Context, key string) (http.Handler, error) {
	origins, err := c.origins()
	if err != nil {
		return nil, err
	}
	model, err := c.load()
	if err != nil {
		return nil, err
	}
	// Public, because c.address has already refused an address that would need a key.
	service := api.New(model, api.Access{Key: key, Public: true, OpenHealth: true, Origins: origins})
	if key != "" {
		return service, nil
	}
	site, err := c.site()
	if err != nil {
		return nil, err
	}
	page, err := site.Handler()
	if err != nil {
		return nil, err
	}
	page = timeDownloads(stopping, page)
	return c.checkHost(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if api.Owns(r.URL.Path) {
			service.ServeHTTP(w, r)
		} else {
			page.ServeHTTP(w, r)
		}
	})), nil
}

// checkHost stops a web site from reading the model by pointing its own name at this machine.
// A key does that too, under any name.
func (c *serveCmd) checkHost(next http.Handler) http.Handler {
	listening, _, _ := net.SplitHostPort(c.Addr)
	names := append([]string{"localhost", listening}, c.AllowHost...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		named := host != "" && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) })
		if ip, err := netip.ParseAddr(host); named || err == nil && (ip.IsLoopback() || c.Public) {
			next.ServeHTTP(w, r)
			return
		}
		api.WriteError(w, &api.Error{Status: http.StatusForbidden, Code: "host",
			Message: "this server does not answer to that host name; use the address that it printed, or start it with --allow-host"})
	})
}

const (
	downloadTime  = 10 * time.Minute // a 20 MiB part of the model at 300 kbit/s
	downloadGrace = 2 * time.Second  // how long a download may hold up the end
)

func timeDownloads(stopping context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		allow := func(d time.Duration) {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(d)) // fails only on a closed connection
		}
		allow(downloadTime)
		defer context.AfterFunc(stopping, func() { allow(downloadGrace) })()
		next.ServeHTTP(w, r)
	})
}

// answerPanics gives a 500 where net/http would drop the connection. It logs the stack and not
// the panic's value, which could hold the request's text.
func answerPanics(next http.Handler, logger *log.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if recover() != nil {
				logger.Printf("The engine failed:\n%s", debug.Stack())
				api.WriteError(w, errors.New("the engine failed, and the server's log says where; send the request again"))
			}
		}()
		next.ServeHTTP(w, r)
	})
}
