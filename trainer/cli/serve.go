package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"shiwake/shared/api"
)

type serveCmd struct {
	modelFlag
	Addr      string   `default:"127.0.0.1:8080" help:"Where to listen. Port 0 picks a free one. Any address but loopback needs a key in SHIWAKE_API_KEY, or --public."`
	Public    bool     `help:"Allow an address that other machines can reach, with no key. Whoever reaches it can use the API, and download the model with the page."`
	AllowHost []string `placeholder:"NAME" help:"Without a key, also answer to this host name, as behind a proxy."`
	originFlag
}

type originFlag struct {
	AllowOrigin []string `placeholder:"ORIGIN" help:"Let the pages of this site call the API, such as https://app.example.com. * stands for every site."`
}

func (f originFlag) origins() (api.Origins, error) {
	origins, err := api.ParseOrigins(f.AllowOrigin)
	if err != nil {
		return nil, fmt.Errorf("--allow-origin: %w", err)
	}
	return origins, nil
}

// answerTime covers a request's upload, its wait in the queue and its work. It is also how long
// the requests in progress have to finish when the server is stopped.
const answerTime = 2 * time.Minute

func (c *serveCmd) Run(ctx context.Context, std streams) error {
	key := api.ReadKey(os.Getenv)
	address, err := c.address(key)
	if err != nil {
		return err
	}
	handler, err := c.handler(ctx, key)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	c.announce(std, *listener.Addr().(*net.TCPAddr), key)
	return serve(ctx, listener, handler, log.New(std.Err, "", 0))
}

func (c *serveCmd) address(key string) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Addr)
	if err != nil {
		return nil, fmt.Errorf("--addr: %w; give HOST:PORT, such as 127.0.0.1:8080", err)
	}
	if !address.IP.IsLoopback() && key == "" && !c.Public {
		return nil, fmt.Errorf("--addr %s would let other machines use and download the model; use 127.0.0.1:%d, set a key in %s, or add --public if that is meant",
			c.Addr, address.Port, api.KeyVariable)
	}
	return address, nil
}

func (c *serveCmd) announce(std streams, address net.TCPAddr, key string) {
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintf(std.Out, "http://%s/\n", &address)
	switch {
	case key != "":
		fmt.Fprintf(std.Err, "The API needs the key in %s. The page is off while that is set, since it would give out the model.\n", api.KeyVariable)
	case c.Public:
		fmt.Fprintln(std.Err, "Whoever reaches this server can open the page, download the model and call the API.")
	default:
		fmt.Fprintln(std.Err, "Open that address in a browser, or POST to v1/classify.")
	}
	fmt.Fprintln(std.Err, "Ctrl+C stops the server.")
}

// serve answers until ctx ends, and then finishes the requests that it has accepted.
func serve(ctx context.Context, listener net.Listener, handler http.Handler, logger *log.Logger) error {
	server := &http.Server{
		Handler:           answerPanics(handler, logger),
		ErrorLog:          logger,
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      answerTime,
		IdleTimeout:       time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	logger.Print("Stopping once the requests in progress are answered.")
	grace, cancel := context.WithTimeout(context.Background(), answerTime)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return errors.Join(fmt.Errorf("some requests were still unanswered after %v, and were cut off", answerTime), server.Close())
}
