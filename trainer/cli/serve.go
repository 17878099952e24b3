package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

type serveCmd struct {
	modelFlag
	Addr      string   `default:"127.0.0.1:8080" help:"Where to listen. Port 0 picks a free one."`
	Public    bool     `help:"Allow an address that other machines can reach. Whoever reaches it can download the model."`
	AllowHost []string `placeholder:"NAME" help:"Also answer to this host name, as behind a proxy."`
}

// shutdownGrace is how long a download in progress may hold up the end.
const shutdownGrace = 2 * time.Second

func (c *serveCmd) Run(ctx context.Context, std streams) error {
	address, err := c.address()
	if err != nil {
		return err
	}
	page, err := c.site()
	if err != nil {
		return err
	}
	handler, err := page.Handler()
	if err != nil {
		return err
	}
	return c.serve(ctx, address, handler, std)
}

func (c *serveCmd) address() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Addr)
	if err != nil {
		return nil, fmt.Errorf("--addr: %w; give HOST:PORT, such as 127.0.0.1:8080", err)
	}
	if !address.IP.IsLoopback() && !c.Public {
		return nil, fmt.Errorf("--addr %s would let other machines download the model; use 127.0.0.1:%d, or add --public if that is meant", c.Addr, address.Port)
	}
	return address, nil
}

func (c *serveCmd) serve(ctx context.Context, address *net.TCPAddr, handler http.Handler, std streams) error {
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	server := &http.Server{
		Handler:           c.checkHost(handler),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      10 * time.Minute, // a 20 MiB part of the model at 300 kbit/s
		IdleTimeout:       time.Minute,
	}
	shown := *listener.Addr().(*net.TCPAddr)
	if shown.IP.IsUnspecified() {
		shown.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintf(std.Out, "http://%s/\n", &shown)
	fmt.Fprintln(std.Err, "Open that address in a browser. Ctrl+C stops the server.")

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// checkHost stops a web site from reading the model by pointing its own name at this machine.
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
		http.Error(w, "This server does not answer to that host name. Use the address that it printed, or start it with --allow-host.", http.StatusForbidden)
	})
}
