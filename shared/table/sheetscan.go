package table

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// merge is one cell that spans the rows from top to bottom.
type merge struct{ column, top, bottom int }

// scanSheets does in one pass what excelize cannot: it refuses malformed XML, which excelize takes
// for the end of the rows or of the shared strings, and it finds each sheet's merged cells without
// holding the sheet in memory. They are returned by the sheet's name.
func scanSheets(ctx context.Context, archive *zip.Reader) (map[string][]merge, error) {
	sheetAt, err := sheetParts(archive)
	if err != nil {
		return nil, err
	}
	merges := map[string][]merge{}
	for _, entry := range archive.File {
		part := partName(entry.Name)
		sheet, isSheet := sheetAt[part]
		// excelize checks a smaller table of strings itself.
		if isSheet || path.Base(part) == "sharedstrings.xml" && entry.UncompressedSize64 > excelize.StreamChunkSize {
			if merges[sheet], err = scanPart(ctx, entry); err != nil {
				return nil, err
			}
		}
	}
	return merges, nil
}

func scanPart(ctx context.Context, entry *zip.File) (merges []merge, err error) {
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	for decoder := xml.NewDecoder(content); ctx.Err() == nil; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return merges, nil
		} else if err != nil {
			return nil, err
		}
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "mergeCell" {
			var cell struct {
				Ref string `xml:"ref,attr"`
			}
			if err := decoder.DecodeElement(&cell, &element); err != nil {
				return nil, err
			}
			first, last, _ := strings.Cut(cell.Ref, ":")
			column, top, _ := excelize.CellNameToCoordinates(first) // a bad name gives -1, which is no row
			_, bottom, _ := excelize.CellNameToCoordinates(last)
			merges = append(merges, merge{column - 1, top, bottom})
		}
	}
	return nil, ctx.Err()
}

// sheetParts returns the name of the sheet that each part of the archive holds.
func sheetParts(archive *zip.Reader) (map[string]string, error) {
	top, err := relationships(archive, "")
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(top, func(r relationship) bool { return strings.HasSuffix(r.Type, "/officeDocument") })
	if i < 0 {
		return nil, errors.New("it has no workbook part")
	}
	var book struct {
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	related, err := relationships(archive, top[i].Target)
	if err == nil {
		err = decodePart(archive, top[i].Target, &book)
	}
	parts, sheetAt := map[string]string{}, map[string]string{}
	for _, r := range related {
		parts[r.ID] = r.Target
	}
	for _, sheet := range book.Sheets {
		sheetAt[parts[sheet.ID]] = sheet.Name
	}
	return sheetAt, err
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

// relationships returns those of a part, or of the archive for "", with each target as a part's name.
func relationships(archive *zip.Reader, part string) ([]relationship, error) {
	var list struct {
		All []relationship `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := decodePart(archive, folder+"_rels/"+name+".rels", &list)
	for i, r := range list.All {
		if !strings.HasPrefix(r.Target, "/") {
			r.Target = folder + r.Target
		}
		list.All[i].Target = partName(r.Target)
	}
	return list.All, err
}

func decodePart(archive *zip.Reader, part string, into any) error {
	i := slices.IndexFunc(archive.File, func(entry *zip.File) bool { return partName(entry.Name) == part })
	if i < 0 {
		return &fs.PathError{Op: "open", Path: part, Err: fs.ErrNotExist}
	}
	content, err := archive.File[i].Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return xml.NewDecoder(content).Decode(into)
}

// partName is equal for all spellings of a path within the archive.
func partName(name string) string {
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/")))[1:]
}
