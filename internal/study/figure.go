package study

import (
	"path/filepath"
)

// FigureKeys lists a figure's settings.
var FigureKeys = []string{"file", "plot", "metric", "against", "lines", "log", "title"}

// Figure holds a figure's settings by key. Lists are joined with commas.
type Figure map[string]Value

func (n node) figures() (figures []Figure, err error) {
	items, err := n.itemsUpTo(maxFigures)
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		item.key = "a figure"
		fields, err := item.fields(FigureKeys)
		if err != nil {
			return nil, err
		}
		figure := Figure{}
		for _, field := range fields {
			list, err := field.joined()
			if err != nil {
				return nil, err
			}
			figure[field.key] = list[0]
		}
		file := figure["file"]
		if !file.IsSet() {
			return nil, item.errorf("a figure needs a file, such as recovery.svg")
		}
		figure["file"] = n.fromFile(file)
		figures = append(figures, figure)
	}
	return figures, nil
}

// fromFile makes a path start from the study file's folder.
func (n node) fromFile(path Value) Value {
	if !filepath.IsAbs(path.Text) {
		path.Text = filepath.Join(filepath.Dir(n.file), path.Text)
	}
	return path
}
