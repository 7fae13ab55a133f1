package cli

import (
	"context"
	"fmt"
	"io"
	"iter"
	"net/url"
	"path/filepath"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/output"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/sitemapfile"
)

// writeSitemap gathers the pages for --format sitemap. finishOutput writes the last file.
func writeSitemap(ctx context.Context, a *app, s *site.Site, batches iter.Seq[view.Batch]) error {
	sitemap := new(sitemapfile.Writer)
	a.out.sitemap = sitemap
	var last string
	if a.out.target != nil && !a.out.target.IsStream() {
		sitemap.NewPart = func(number int) (io.Writer, string, error) {
			part, err := openPart(ctx, a, number)
			if err != nil {
				return nil, "", err
			}
			home := s.Address().Home()
			if urltext.Origin(home) == "" {
				home = urltext.Origin(last) + "/"
			}
			return part, home + url.PathEscape(filepath.Base(part.Name())), nil
		}
	}
	for batch := range batches {
		for p := range batch {
			if p.Prefix != "" {
				last = p.Prefix
			}
			if err := sitemap.AddPage(p); err != nil {
				return err
			}
		}
	}
	a.incomplete(sitemap.Gaps()...)
	return nil
}

// openPart opens sitemap-1.xml, and so on, beside the file of -o.
func openPart(ctx context.Context, a *app, number int) (*output.Target, error) {
	name := a.out.target.Name()
	name = fmt.Sprintf("%s-%d.xml", strings.TrimSuffix(name, filepath.Ext(name)), number)
	part, err := output.Open(context.WithoutCancel(ctx), name)
	if err != nil {
		return nil, err
	}
	a.out.parts = append(a.out.parts, part)
	return part, a.checkTarget(part)
}
