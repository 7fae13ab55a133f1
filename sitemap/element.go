package sitemap

import (
	"bytes"
	"fmt"
)

const maxDepth = 256

// element is a tag that has been opened and not yet closed.
type element struct {
	role  role
	start mark
	// name and bindings are the lengths of those stacks before this element.
	name, bindings int
}

func (r *reader) innermostName() []byte { return r.names[r.open[len(r.open)-1].name:] }

func (r *reader) inValue() bool {
	return len(r.open) > 0 && r.open[len(r.open)-1].role >= firstValue
}

func (r *reader) startTag(name []byte, empty bool) error {
	depth := len(r.open)
	switch {
	case depth == 0:
		if isRoot, err := r.topLevelTag(name); !isRoot || err != nil {
			return err
		}
	case depth == maxDepth:
		return r.broken("elements are nested deeper than the limit of 256", "<"+string(name)+">")
	case len(name) == 0 || !startsName(name[0]):
		return r.broken("a < starts no tag, and is not written as &lt;", "<"+string(name))
	case len(r.names)+len(name) > maxTokenSize || len(r.bindings) > maxBindings:
		return r.broken("the open tags have too many namespaces or too long names", "<"+string(name)+">")
	}
	r.open = append(r.open, element{start: r.here(), name: len(r.names), bindings: len(r.bindings)})
	r.names = append(r.names, name...)
	if len(r.attributes) > 0 {
		r.decodeAttributes()
		r.bindNamespaces()
	}
	prefix, local := splitName(name)
	if depth == 0 {
		r.open[0].role = r.beginRoot(prefix, local)
	} else {
		role := r.childRole(r.open[depth-1].role, prefix, local)
		r.open[depth].role = role
		r.begin(role)
	}
	if empty {
		return r.closeElement()
	}
	return nil
}

func startsName(c byte) bool { return isLetter(c) || c == '_' || c >= 0x80 }

func splitName(name []byte) (prefix, local []byte) {
	if i := bytes.IndexByte(name, ':'); i >= 0 {
		return name[:i], name[i+1:]
	}
	return nil, name
}

// topLevelTag decides what a start tag outside any element makes of the file.
func (r *reader) topLevelTag(name []byte) (isRoot bool, err error) {
	_, local := splitName(name)
	format, known := rootFormat(local), r.result.Format
	switch {
	case known == Unknown && format != Unknown:
		return true, r.found(format)
	case known != Unknown || r.buriedRoot && !hasPrefixFold(name, "html") && !hasPrefixFold(name, "!doctype"):
		// Files joined end to end are a fault, but their entries are not to be lost.
		r.stray(r.here(), []byte("<"+string(name)+">"))
		return format != Unknown, nil
	case isHTMLElement(name) || hasPrefixFold(name, "!doctype"):
		return false, errHTML
	}
	return false, fmt.Errorf("not a sitemap: the root element is %.60q", name)
}

func rootFormat(local []byte) Format {
	switch string(local) {
	case "urlset":
		return URLSet
	case "sitemapindex":
		return Index
	case "rss", "RDF":
		return RSS
	case "feed":
		return Atom
	}
	return Unknown
}

func (r *reader) endTag(name []byte) error {
	if len(r.open) == 0 {
		r.stray(r.here(), []byte("</"+string(name)+">"))
		return nil
	}
	if expected := r.innermostName(); !bytes.Equal(name, expected) {
		return r.broken("an end tag does not match its start tag", fmt.Sprintf("</%s> closes <%s>", name, expected))
	}
	return r.closeElement()
}

func (r *reader) closeElement() error {
	last := len(r.open) - 1
	closing := &r.open[last]
	err := r.end(closing.role)
	r.open, r.names, r.bindings = r.open[:last], r.names[:closing.name], r.bindings[:closing.bindings]
	return err
}
