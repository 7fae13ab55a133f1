package compare_test

import (
	"fmt"
	"testing"

	"robotscope/internal/analyse/compare"
	"robotscope/internal/analyse/words"
	st "robotscope/internal/dev/studytest"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

const noindex = `<meta name="robots" content="noindex">`

func TestCompareGroupsAgentsThatFareAlike(t *testing.T) {
	v := st.SmallShop(t)
	before := v.Judge.File()
	after := before.Replace(2, "Disallow: /shop/B", "Crawl-delay: 2").Replace(6)
	diff, err := compare.Rules(t.Context(), before, after, site.Roster{}.Agents(before, after), v.View)
	if err != nil || len(diff.Changes) != 1 || !diff.Proven {
		t.Fatalf("got %+v, %v", diff, err)
	}
	change := diff.Changes[0]
	st.Expect(t, "flips", fmt.Sprint(change.Blocked, change.Allowed), "[1] [2]")
	st.Expect(t, "who", words.Agents(change.Agents, 2)[:12], "*, Googlebot")
	rest := fmt.Sprint(diff.Settings[0].After, " ", diff.SitemapsRemoved)
	st.Expect(t, "the rest", rest, "2 [https://shop.example/sitemap.xml]")

	longer := before.Insert(2, "Disallow: /a*?sort=")
	same, _ := compare.Rules(t.Context(), before, longer, []robots.Agent{robots.NewAgent("x")}, v.View)
	st.Expect(t, "a rule that adds nothing", same.Same(), true)
}
