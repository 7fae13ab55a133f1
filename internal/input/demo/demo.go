package demo

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"testing/fstest"

	"robotscope/fetch"
)

// Origin is where the shop says that it is. The name is reserved for examples.
const Origin = "https://shop.example"

//go:embed data
var data embed.FS

// Transport serves the shop, whatever host a request names. Use it as a
// client's folder, with Origin mapped onto it. The first request builds the shop.
func Transport() http.RoundTripper { return transport{} }

type transport struct{}

var static = sync.OnceValue(func() http.RoundTripper { return fetch.Folder(build()) })

func (transport) RoundTrip(request *http.Request) (*http.Response, error) {
	served := request.Clone(request.Context())
	served.URL.Path = servedPath(request.URL.Path)
	response, err := static().RoundTrip(served)
	if err == nil {
		response.Request = request
		plantInResponse(request.URL.Path, response)
		refuseByName(request, response)
	}
	return response, err
}

// build generates every file of the shop.
func build() fstest.MapFS {
	shop, files := newShop(), fstest.MapFS{}
	copyFiles(files)
	shop.render(files)
	shop.writeSitemaps(files)
	return files
}

// check stops at an error that only a fault in the embedded files can cause.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func read(name string) []byte {
	content, err := data.ReadFile(name)
	check(err)
	return content
}

func copyFiles(files fstest.MapFS) {
	const root = "data/files"
	check(fs.WalkDir(data, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			put(files, strings.TrimPrefix(name, root), read(name))
		}
		return err
	}))
}

func (s *shop) render(files fstest.MapFS) {
	templates := template.Must(template.ParseFS(data, "data/templates/*"))
	write := func(path, template string, subject any) {
		var out bytes.Buffer
		check(templates.ExecuteTemplate(&out, template, subject))
		put(files, path, out.Bytes())
	}
	for _, p := range s.pages {
		if p.fileless {
			continue
		}
		layout := "page.html"
		if p.Script != "" {
			layout = "app.html"
		}
		write(p.file(), layout, p)
		if p.Image != "" {
			write(p.Image, "image.svg", p.Title)
		}
	}
}

func put(files fstest.MapFS, path string, content []byte) {
	files[strings.TrimPrefix(path, "/")] = &fstest.MapFile{Data: content}
}
