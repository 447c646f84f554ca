package script

import (
	"embed"
	"strings"
)

//go:embed library/*.star
var library embed.FS

// Library returns the names of the built-in files, in order.
func Library() []string {
	files, _ := library.ReadDir("library") // it is embedded
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".star")
	}
	return names
}

// Text returns the built-in file of a name, or nothing if there is none.
func Text(name string) string {
	text, _ := library.ReadFile("library/" + name + ".star")
	return string(text)
}
