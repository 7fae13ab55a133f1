package view_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotscope/internal/analyse/view"
	"robotscope/internal/dev/fixture"
	st "robotscope/internal/dev/studytest"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
)

func TestSortingByURLAgreesWithSortingTheTexts(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	s := st.Open(t, fixture.File(t, "robots.txt", "#"), site.Config{})
	urls := make([]string, 5000)
	for i := range urls {
		for range 1 + r.IntN(7) {
			urls[i] += []string{"/a", "/ab", "/shop", "/", "/é"}[r.IntN(5)]
		}
		urls[i] = "/x" + urls[i]
	}
	s.Add(t.Context(), store.InList, urls)
	slices.Sort(urls)
	st.Expect(t, "order", paths(list(t, st.Look(t, s), "", view.ByURL)), strings.Join(slices.Compact(urls), " "))
}

func TestDeepURLsGetNoFolderEach(t *testing.T) {
	s := st.Open(t, fixture.File(t, "robots.txt", "#"), site.Config{})
	s.Add(t.Context(), store.InList, []string{"/a/1/x/y/z", "/a/2/x/y/z", "/a/2/x/w/z"})
	listing := list(t, st.Look(t, s), "", view.AsListed)
	var folders []string
	for id := range listing.Folders() {
		folders = append(folders, listing.Folder(view.FolderID(id)).Path)
	}
	st.Expect(t, "folders", strings.Join(folders, " "), "/ /a/ /a/2/ /a/2/x/")
}

func TestAFolderCountsItsIndexablePagesAfterACheck(t *testing.T) {
	before := list(t, st.SmallShop(t), "under:/shop/", view.AsListed)
	st.Expect(t, "before", before.Folder(view.Root).Indexable, site.Tally{})
	after := list(t, st.Check(t, st.SmallShop(t), false), "under:/shop/", view.AsListed)
	st.Expect(t, "after", after.Folder(view.Root).Indexable, site.Tally{Allowed: 1, Blocked: 2})
}
