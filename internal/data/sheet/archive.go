package sheet

import (
	"archive/zip"
	"fmt"
	"path"
	"strings"
)

// partOverhead is charged for each part that is read, so that very many small ones meet the limit too.
const partOverhead = 16 << 10

// archive is the zip file of XML parts that a workbook is stored as.
type archive struct {
	parts    map[string]*zip.File
	unpacked uint64
}

// link leads from one part to another. Its kind is a word such as "styles".
type link struct{ kind, target string }

func openArchive(content string) (*archive, error) {
	reader, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	a := &archive{parts: map[string]*zip.File{}}
	for _, file := range reader.File {
		a.parts[partKey(file.Name)] = file
	}
	return a, nil
}

// partKey evens out what writers vary: letter case, and the slashes.
func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// open may trust the declared size, because archive/zip reads no further.
func (a *archive) open(name string) (*scanner, error) {
	file := a.parts[partKey(name)]
	if file == nil {
		return nil, fmt.Errorf("it lacks the part %.60q", name)
	}
	a.unpacked += min(file.UncompressedSize64, MaxBytes) + partOverhead
	if a.unpacked > MaxBytes {
		return nil, errTooLarge
	}
	reader, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	text, err := readLimited(decoded(reader, nil), int(file.UncompressedSize64))
	return &scanner{rest: text}, err
}

// links returns those of a part by their IDs. The empty name stands for the archive itself.
func (a *archive) links(name string) (map[string]link, error) {
	folder, base := path.Split(name)
	x, err := a.open(folder + "_rels/" + base + ".rels")
	if err != nil {
		return nil, err
	}
	links := map[string]link{}
	for x.next(0) {
		if len(links) > maxSheets {
			return nil, errTooManySheets
		}
		target := x.attribute("Target")
		if !strings.HasPrefix(target, "/") {
			target = folder + target
		}
		links[x.attribute("Id")] = link{path.Base(x.attribute("Type")), target}
	}
	return links, x.err
}

// targetOf returns "" if there is no link of that kind.
func targetOf(links map[string]link, kind string) (target string) {
	for _, l := range links {
		if l.kind == kind {
			target = max(target, l.target) // The choice must not depend on the map's order.
		}
	}
	return target
}
