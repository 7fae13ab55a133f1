package diag

// Notes on the assets, the forms of the address and the made-up path that an audit did not judge.
const (
	ImagesLeft      Code = iota + 600 // Count of Total, past the limit Other
	AssetsLeft                        // Count, such as Subject, by Cause
	VersionsLeft                      // Count queries of scripts or style sheets, such as Subject
	AssetsPastBound                   // only the first Count are recorded
	VariantUnknown                    // the origin Subject, by Cause
	MadeUpUnknown
)

// Gaps of the same kind.
const (
	AssetsUnknown Code = firstGap + 600 + iota // Count, such as Subject, by Cause
	AssetsStopped                              // Count have no answer
)
