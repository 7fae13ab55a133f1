package diag

// Notes on what a check or a crawl did not request.
const (
	ActionsSkipped  Code = iota + 400 // Count URLs, such as Subject
	ExcludedSkipped                   // likewise
	HomeSaysNoFollow
	HomeLinksNoFollow // each link of the home page does
	HomeLinksAway     // its links or its redirect lead to the origin Subject
	HomeHasNoLinks
	HomeNotSeen         // by Cause
	RenderedAsAnother   // Subject runs no scripts, so pages are rendered for Other
	SavedHoldsRendering // and it is not shown
)

// Gaps of the same kind.
const (
	CredentialsSkipped Code = firstGap + 400 + iota // Count URLs, such as Subject, by Cause
	TrapLeft                                        // at Count pages, such as Subject
	HomeUnknown                                     // by Cause
	PagesNotRendered                                // Count, such as Subject, although others were
)

// IsLeftAlone reports whether a URL is no page to examine: the user excluded it, or it acts.
// It is then neither a finding nor a gap.
func (c Cause) IsLeftAlone() bool { return c.Kind == Excluded || c.Kind == Acts }

// IsForCredentials reports whether a URL would have been requested if no credentials were sent.
func (c Cause) IsForCredentials() bool { return c.Kind == CookieSent || c.Kind == LoggedIn }
