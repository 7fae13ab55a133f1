package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"robotscope/internal/base/output"
	"robotscope/internal/base/text"
	"robotscope/robots"
)

// addressSet is prefixes in order, of which none lies inside another.
type addressSet []netip.Prefix

func newAddressSet(prefixes []netip.Prefix) (outermost addressSet) {
	sorted := make([]netip.Prefix, len(prefixes))
	for i, prefix := range prefixes {
		sorted[i] = prefix.Masked()
	}
	slices.SortFunc(sorted, netip.Prefix.Compare)
	for _, prefix := range sorted {
		if len(outermost) == 0 || !outermost[len(outermost)-1].Contains(prefix.Addr()) {
			outermost = append(outermost, prefix)
		}
	}
	return outermost
}

func (r addressSet) contains(address netip.Addr) bool {
	address = address.Unmap()
	_, found := slices.BinarySearchFunc(r, address, func(prefix netip.Prefix, address netip.Addr) int {
		if prefix.Contains(address) {
			return 0
		}
		return prefix.Addr().Compare(address)
	})
	return found
}

func (r addressSet) isEmpty() bool { return len(r) == 0 }

// MaxListSize is the most bytes that a list may have.
const MaxListSize = 8 << 20

// ErrNotNameFile refuses a value of --ranges.
var ErrNotNameFile = errors.New("give a crawler and a file, as in Googlebot=ranges.json")

// ParseRanges reads the JSON that operators publish, or text with an address or a prefix on each line.
func ParseRanges(source io.Reader) ([]netip.Prefix, error) {
	data, err := io.ReadAll(io.LimitReader(text.Decode(source), MaxListSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxListSize {
		return nil, errors.New("the list is larger than 8 MB")
	}
	read := prefixesInText
	if trimmed := bytes.TrimSpace(data); bytes.HasPrefix(trimmed, []byte("{")) || bytes.HasPrefix(trimmed, []byte("[")) {
		read = prefixesInJSON
	}
	prefixes, err := read(data)
	if err == nil && len(prefixes) == 0 {
		return nil, errors.New("the list holds no addresses")
	}
	return prefixes, err
}

// prefixesInJSON takes every string that is an address or a prefix, under whatever key.
func prefixesInJSON(data []byte) ([]netip.Prefix, error) {
	// A list that is cut short would make real crawlers look false.
	if err := json.Unmarshal(data, &json.RawMessage{}); err != nil {
		return nil, fmt.Errorf("the list is not valid JSON: %w", err)
	}
	var prefixes []netip.Prefix
	decoder := json.NewDecoder(bytes.NewReader(data))
	for {
		token, err := decoder.Token()
		if err != nil {
			return prefixes, nil //nolint:nilerr // The JSON is valid, so this is its end.
		}
		value, _ := token.(string)
		if prefix, ok := parsePrefix(value); ok {
			prefixes = append(prefixes, prefix)
		}
	}
}

func prefixesInText(data []byte) ([]netip.Prefix, error) {
	var prefixes []netip.Prefix
	for i, line := range strings.Split(string(data), "\n") {
		line, _, _ = strings.Cut(line, "#")
		for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r,;\"", r) }) {
			prefix, ok := parsePrefix(word)
			if !ok {
				return nil, fmt.Errorf("line %d is not an address or a range such as 192.0.2.0/24", i+1)
			}
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes, nil
}

func parsePrefix(word string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(word); err == nil {
		address = address.Unmap()
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(word)
	return prefix, err == nil
}

// LoadRanges reads the files of some NAME=FILE values, for Options.Ranges. NAME is a crawler, or an operator in
// the catalogue, which stands for all of its crawlers. Files for the same crawler add up.
func LoadRanges(values []string) (map[string][]netip.Prefix, error) {
	loaded := map[string][]netip.Prefix{}
	for _, value := range values {
		name, path, _ := strings.Cut(value, "=")
		name = strings.TrimSpace(name)
		if name == "" || path == "" {
			return nil, fmt.Errorf("%q: %w", value, ErrNotNameFile)
		}
		ranges, err := readRanges(text.ExpandHome(path))
		if err != nil {
			return nil, err
		}
		for _, token := range tokensOf(name) {
			loaded[token] = slices.Concat(loaded[token], ranges)
		}
	}
	return loaded, nil
}

func readRanges(path string) ([]netip.Prefix, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	ranges, err := ParseRanges(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return ranges, nil
}

func tokensOf(name string) []string {
	tokens := []string{strings.ToLower(robots.NewAgent(name).Token)}
	for _, agent := range robots.Catalogue() {
		if strings.EqualFold(agent.Operator, name) {
			tokens = append(tokens, strings.ToLower(agent.Token))
		}
	}
	return tokens
}

const (
	cacheLife    = 24 * time.Hour
	fetchTimeout = 20 * time.Second
)

// fetchThroughCache never falls back on an old copy: the crawler may have new addresses since then.
func fetchThroughCache(ctx context.Context, url string, options Options) ([]netip.Prefix, error) {
	path := filepath.Join(options.CacheDir, strings.ReplaceAll(strings.TrimPrefix(url, "https://"), "/", "_"))
	now := options.Now()
	if options.CacheDir != "" && isFresh(path, now) {
		if ranges, err := readRanges(path); err == nil {
			return ranges, nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	data, err := options.Fetch(ctx, url)
	if err != nil {
		return nil, err
	}
	ranges, err := ParseRanges(bytes.NewReader(data))
	if err == nil && options.CacheDir != "" {
		// Without a cache the list is only fetched again.
		_ = store(path, data, now)
	}
	return ranges, err
}

func isFresh(path string, now time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && now.Sub(info.ModTime()).Abs() < cacheLife
}

// store writes a file whole or not at all.
func store(path string, data []byte, now time.Time) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := output.WriteString(path, string(data)); err != nil {
		return err
	}
	return os.Chtimes(path, now, now)
}
