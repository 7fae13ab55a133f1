package site

import (
	"fmt"
	"slices"

	"robotscope/fetch"
	"robotscope/internal/text"
	"robotscope/sitemap"
)

// begin notes where a file's redirects led, so that no file counts twice.
func (l *loader) begin(j *job) {
	if j.begun || j.final == "" {
		return
	}
	key := urlKey(j.final)
	j.begun, j.repeated, l.done[key] = true, l.done[key], true
	if _, known := l.seen[key]; !known {
		l.seen[key] = j.position
	}
}

func (l *loader) finish(j *job) {
	file := j.file
	file.New = j.added
	switch {
	case j.repeated && l.isAncestor(l.seen[urlKey(j.final)], file.Parent):
		file.State, file.Result, file.Pages = Looped, sitemap.Result{Err: errLoop}, 0
	case j.repeated:
		file.State, file.Result, file.Pages = Repeated, sitemap.Result{}, 0
	default:
		if unusable := file.Entries - len(j.children) - file.Pages; file.Format == sitemap.Index && unusable > 0 {
			l.markIncomplete(fmt.Sprintf("%s: %s in it cannot be read, for want of a full URL", file.URL, text.Count(unusable, "sitemap")))
		}
		for _, url := range j.children {
			if child, ok := l.addChild(j, url); ok {
				file.Children = append(file.Children, child)
			}
		}
	}
	l.mu.Lock()
	if at := slices.Index(l.pending, j); at == 0 {
		l.pending = l.pending[1:]
	} else {
		l.pending = slices.Delete(l.pending, at, at+1)
	}
	l.moved.Broadcast()
	l.mu.Unlock()
	l.store.settle(j.position, file)
	l.expectMore(file)
}

// expectMore guesses the final size from the files so far, which saves growing
// the row table step by step. The guess is held to what has been seen, twentyfold.
func (l *loader) expectMore(file Sitemap) {
	if file.New > 0 {
		l.pages, l.files = l.pages+file.New, l.files+1
		l.store.update(func(*Snapshot) { l.store.expected = l.pages + min(l.pages/l.files*len(l.pending), 20*l.pages) })
	}
}

func (l *loader) addChild(index *job, listed string) (position int, ok bool) {
	url := fetch.Redact(listed)
	if prefix, _ := fetch.Split(url); prefix == "" {
		url, _ = fetch.Resolve(index.base(), url)
	}
	l.learnOrigin(url)
	child := &job{file: Sitemap{URL: url, Via: InIndex, Parent: index.position, Depth: index.file.Depth + 1}}
	earlier, known := l.seen[urlKey(url)]
	switch snapshot := l.Snapshot(); {
	case known && !l.isAncestor(earlier, index.position):
		return 0, false
	case snapshot.Sitemaps() >= MaxSitemaps:
		l.markIncomplete("stopped at the limit of " + text.Count(MaxSitemaps, "sitemap file"))
		return 0, false
	case known:
		child.file.State, child.file.Err = Looped, errLoop
	case child.file.Depth > MaxIndexDepth:
		child.file.State, child.file.Err = Skipped, fmt.Errorf("it lies past the limit of %d indexes deep", MaxIndexDepth)
	}
	l.enqueue(child)
	return child.position, true
}

func (l *loader) isAncestor(candidate, of int) bool {
	snapshot := l.Snapshot()
	for ; of >= 0; of = snapshot.Sitemap(of).Parent {
		if of == candidate {
			return true
		}
	}
	return false
}
