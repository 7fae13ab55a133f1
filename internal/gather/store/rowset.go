package store

// RowSet is a set of rows, at one bit a row. The zero value is empty.
type RowSet []uint64

// NewRowSet returns a set of the given rows.
func NewRowSet(rows ...Row) (set RowSet) {
	set.AddAll(rows)
	return set
}

// Add puts a row in the set, and reports whether it was new.
func (s *RowSet) Add(row Row) bool {
	if lacking := int(row/64) + 1 - len(*s); lacking > 0 {
		*s = append(*s, make(RowSet, lacking)...)
	}
	isNew := !s.Has(row)
	(*s)[row/64] |= 1 << (row % 64)
	return isNew
}

// AddAll puts rows in the set, and counts those that were new.
func (s *RowSet) AddAll(rows []Row) (added int) {
	for _, row := range rows {
		if s.Add(row) {
			added++
		}
	}
	return added
}

func (s RowSet) remove(row Row) { s[row/64] &^= 1 << (row % 64) }

// Has reports whether a row is in the set.
func (s RowSet) Has(row Row) bool { return int(row/64) < len(s) && s[row/64]&(1<<(row%64)) != 0 }
