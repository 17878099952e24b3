package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"shiwake/shared/table"
	"shiwake/trainer/output"
)

const standardInput = "standard input"

// source is one file, or standard input.
type source struct {
	name   string
	stream io.Reader // standard input, or nil for a file
	file   *os.File
	rows   *table.Reader // nil unless it is open

	plain   bool
	header  []string
	columns table.Columns
}

// inputs reads its sources one after the other.
type inputs struct {
	sources []*source
	current int
	many    bool // the user named several files or a folder, so results say which file they are from
	named   table.Columns
	lines   bool
	log     io.Writer
}

func (c *classifyCmd) findInputs(ctx context.Context, std streams) (*inputs, error) {
	in := &inputs{named: c.columns(), lines: c.Lines, log: std.Err, many: len(c.Files) > 1}
	paths, read := c.Files, []string{c.Model}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		if path == "-" {
			if isTerminal(std.In) {
				fmt.Fprintln(std.Err, "Type or paste the text, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
			}
			in.sources = append(in.sources, &source{name: standardInput, stream: interruptible(ctx, std.In)})
			continue
		}
		files, skipped, err := table.Files([]string{path})
		if err != nil {
			return nil, err
		}
		for _, file := range skipped {
			fmt.Fprintf(std.Err, "Skipped %s: not a text, CSV, TSV, JSON or XLSX file\n", file)
		}
		for _, file := range files {
			in.many = in.many || file != path
			if file == path || !isNewOutput(file, std.Out) {
				in.sources, read = append(in.sources, &source{name: file}), append(read, file)
			}
		}
	}
	if c.Out != "" {
		return in, output.Check("--out", c.Out, read...)
	}
	return in, output.CheckApart(fileBehind(std.Out), read...)
}

// fileBehind returns nil unless the stream is a file.
func fileBehind(stream io.Writer) (info os.FileInfo) {
	if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// isNewOutput recognises the empty file that the shell makes for `> DIR/out.csv`.
func isNewOutput(file string, out io.Writer) bool {
	info := fileBehind(out)
	return info != nil && info.Size() == 0 && output.CheckApart(info, file) != nil
}

// interruptible lets Ctrl-C end a read that is waiting.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func (in *inputs) open(s *source) (err error) {
	stream := s.stream
	if stream == nil {
		if s.file, err = os.Open(s.name); err != nil {
			return err
		}
		stream = s.file
	}
	if in.lines {
		s.rows = table.OpenLines(s.name, stream)
	} else if s.rows, err = table.Open(s.name, stream, in.named); err != nil {
		return err
	}
	if !s.rows.Plain() && s.header == nil && s.rows.Columns().Text != "" {
		fmt.Fprintf(in.log, "%s: %s\n", s.name, s.rows.Columns())
	}
	s.plain, s.header, s.columns = s.rows.Plain(), s.rows.Header(), s.rows.Columns()
	return nil
}

// survey learns every source's columns before any row is read.
func (in *inputs) survey() error {
	for i, s := range in.sources {
		if err := in.open(s); err != nil {
			return err
		}
		if info, err := s.file.Stat(); i > 0 && err == nil && info.Mode().IsRegular() { // a pipe cannot be read again
			s.close()
		}
	}
	return nil
}

// next returns the next row of all the sources, or io.EOF.
func (in *inputs) next() (item, error) {
	for ; in.current < len(in.sources); in.current++ {
		s := in.sources[in.current]
		if s.rows == nil {
			if err := in.open(s); err != nil {
				return item{}, err
			}
		}
		record, err := s.rows.Next()
		if len(record.Cells) > len(s.header) {
			s.header = s.rows.Header()
		}
		if !errors.Is(err, io.EOF) {
			return item{record, s}, err
		}
		s.close()
	}
	return item{}, io.EOF
}

func (in *inputs) close() {
	for _, s := range in.sources {
		s.close()
	}
}

func (s *source) close() {
	if s.rows != nil {
		s.rows.Close()
	}
	if s.file != nil {
		_ = s.file.Close()
	}
	s.rows, s.file = nil, nil
}

// placeColumns adds to header the names that it lacks, and says where each name is.
func placeColumns(header, names []string) (all []string, places []int) {
	free := map[string][]int{} // a name may occur twice
	for c, name := range header {
		free[name] = append(free[name], c)
	}
	all = slices.Clip(header)
	for _, name := range names {
		if len(free[name]) == 0 {
			places, all = append(places, len(all)), append(all, name)
		} else {
			places, free[name] = append(places, free[name][0]), free[name][1:]
		}
	}
	return all, places
}
