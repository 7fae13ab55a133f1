package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// The families of failure that callers tell apart, with errors.Is.
var (
	ErrTooLarge         = errors.New("too large")
	ErrRedirectLoop     = errors.New("redirect loop")
	ErrTooManyRedirects = errors.New("too many redirects")
	// ErrOutOfReach is a URL that is not http(s), or that lies outside a local source.
	ErrOutOfReach = errors.New("out of reach")
	// ErrPrivateAddress is a URL by which a site points into a private network.
	ErrPrivateAddress = errors.New("private address")
	// ErrFirewall is an answer that came from a firewall, so that the site's own is unknown.
	ErrFirewall = errors.New("firewall")
)

// Failure is why a URL could not be read. It is plain data, which can be compared
// and saved. Error states the cause.
type Failure struct {
	Kind    FailureKind
	Vendor  Vendor  `json:",omitzero"`
	Barrier Barrier `json:",omitzero"`
	// Host is the host that was asked, with its port if that is not the default.
	Host string `json:",omitzero"`
	// Detail is a URL, an address, a file's name or the system's own words: see each kind.
	// It may be a site's text, so clean it before it is shown.
	Detail string `json:",omitzero"`
	// Status is what a firewall or a proxy answered.
	Status int `json:",omitzero"`
	// Limit is the number of bytes or redirects that was passed.
	Limit int64 `json:",omitzero"`
	// After is the time limit that was passed.
	After time.Duration `json:",omitzero"`
	// Line is where an UnknownRule stands in its file.
	Line int `json:",omitzero"`
}

// FailureKind is the cause of a Failure.
type FailureKind uint8

// The kinds. Their numbers are saved in files, so add new ones at the end.
const (
	NoFailure    FailureKind = iota
	OtherFailure             // Detail is the error's text

	NoSuchHost
	DNSFailed
	Refused
	Unreachable
	Reset // the connection closed before any answer
	NotHTTP
	NotHTTPS

	ConnectTimeout
	Silence // nothing came for Config.Timeout
	TooSlow // the answer was not whole by Request.Deadline, or by MaxDownload

	CertificateExpired
	CertificateNotYetValid
	CertificateWrongName // Detail is a name that it is for
	CertificateSelfSigned
	CertificateChainMissing // the server sent no intermediate certificate; Detail is the issuer
	CertificateUntrusted    // Detail is the issuer
	CertificateInvalid
	OldTLS
	HandshakeFailed

	ProxyUnreachable
	ProxyRefused
	ProxyInvalid

	CutOff
	Undecodable // Detail is the Content-Encoding
	TooLarge

	RedirectLoop // Detail is the URL that comes again
	TooManyRedirects

	NotWebURL      // Detail is the URL
	NoHost         // Detail is the URL
	OutsideFolder  // Detail is the base path that the folder holds
	OutsideSource  // a local source names a host that it may not ask
	PrivateAddress // Detail is the address
	OddAddress     // a number that some resolvers read as an address

	Firewall
	FileUnreadable // Detail is the file's name
	UnknownRule    // a static host's rule cannot be judged from here; Detail is its file's name
)

// FailureOf returns the Failure in err. It is the zero Failure for nil, and an
// OtherFailure for an error from elsewhere.
func FailureOf(err error) Failure {
	if err == nil {
		return Failure{}
	}
	if failure, ok := errors.AsType[Failure](err); ok {
		return failure
	}
	return Failure{Kind: OtherFailure, Detail: err.Error()}
}

// Unwrap returns the Err value of the failure's family, if it has one.
func (f Failure) Unwrap() error {
	switch f.Kind {
	case TooLarge:
		return ErrTooLarge
	case RedirectLoop:
		return ErrRedirectLoop
	case TooManyRedirects:
		return ErrTooManyRedirects
	case NotWebURL, NoHost, OutsideFolder, OutsideSource:
		return ErrOutOfReach
	case PrivateAddress, OddAddress:
		return ErrPrivateAddress
	case Firewall:
		return ErrFirewall
	default:
		return nil
	}
}

// IsRetryable reports whether a body broke off in a way that makes it worth asking
// for again. Get has already retried the faults that it returns itself.
func IsRetryable(err error) bool { return FailureOf(err).Kind == CutOff }

// Error states the cause, and gives no advice.
func (f Failure) Error() string {
	switch f.Kind {
	case NoFailure, OtherFailure:
		if f.Host != "" {
			return fmt.Sprintf("the request to %s failed: %s", f.Host, f.Detail)
		}
	case NoSuchHost:
		return fmt.Sprintf("there is no host named %s (DNS)", f.Host)
	case DNSFailed:
		return fmt.Sprintf("the DNS look-up of %s failed (%s)", f.Host, f.Detail)
	case Refused:
		return f.Host + " refused the connection"
	case Unreachable:
		return fmt.Sprintf("%s cannot be reached (%s)", f.Host, f.Detail)
	case Reset:
		return f.Host + " closed the connection without an answer"
	case NotHTTP:
		return f.Host + " did not answer in HTTP"
	case NotHTTPS:
		return f.Host + " does not serve https"
	case ConnectTimeout:
		return f.Host + " timed out while connecting"
	case Silence:
		return fmt.Sprintf("%s timed out after %v of silence", f.Host, f.After)
	case TooSlow:
		return fmt.Sprintf("%s timed out: its answer was not complete after %v", f.Host, f.After)
	case CertificateExpired:
		return f.ofCertificate("expired on " + f.Detail)
	case CertificateNotYetValid:
		return f.ofCertificate("is not valid until " + f.Detail)
	case CertificateWrongName:
		return f.ofCertificate("is for another name" + inBrackets(f.Detail))
	case CertificateSelfSigned:
		return f.ofCertificate("is self-signed")
	case CertificateChainMissing:
		return f.ofCertificate("came without the intermediate certificate of its issuer" + inBrackets(f.Detail) +
			", and this machine does not know that issuer")
	case CertificateUntrusted:
		return f.ofCertificate("is from an authority that this machine does not trust" + inBrackets(f.Detail))
	case CertificateInvalid:
		return f.ofCertificate("is not valid" + inBrackets(f.Detail))
	case OldTLS:
		return f.Host + " offers only an old TLS version (before 1.2), which is no longer safe"
	case HandshakeFailed:
		return fmt.Sprintf("the TLS handshake with %s failed (%s)", f.Host, f.Detail)
	case ProxyUnreachable:
		return fmt.Sprintf("the proxy cannot be reached (%s)", f.Detail)
	case ProxyRefused:
		if f.Status == 0 {
			return fmt.Sprintf("the proxy did not connect to %s (%s)", f.Host, f.Detail)
		}
		return fmt.Sprintf("the proxy answered %d %s for %s", f.Status, http.StatusText(f.Status), f.Host)
	case ProxyInvalid:
		return "the proxy setting cannot be used"
	case CutOff:
		return f.Host + " broke off before the end of the file" + inBrackets(f.Detail)
	case Undecodable:
		return fmt.Sprintf("the compressed answer cannot be read (Content-Encoding: %s)", f.Detail)
	case TooLarge:
		return "it is larger than the limit of " + size(f.Limit)
	case RedirectLoop:
		return "it redirects in a loop, back to " + f.Detail
	case TooManyRedirects:
		return fmt.Sprintf("it redirects more often than the limit of %d", f.Limit)
	case NotWebURL:
		return fmt.Sprintf("%q is not an http(s) URL", f.Detail)
	case NoHost:
		return f.Detail + " names no host, and there is no folder to read it from"
	case OutsideFolder:
		return fmt.Sprintf("it is outside %s/, which is all that the folder holds", f.Detail)
	case OutsideSource:
		return f.Host + " is not requested: a local source makes no request to another site"
	case PrivateAddress:
		return fmt.Sprintf("%s is not requested: %s is a private address, and you did not name this host",
			f.Host, f.Detail)
	case OddAddress:
		return f.Host + " is not requested: an address in that form can hide a private one"
	case Firewall:
		return fmt.Sprintf("a firewall (%s) answered for %s with a %s (status %d)",
			f.Vendor, f.Host, f.Barrier, f.Status)
	case FileUnreadable:
		return "there is no permission to read " + f.Detail
	case UnknownRule:
		place := f.Detail
		if f.Line > 0 {
			place = fmt.Sprintf("line %d of %s", f.Line, place)
		}
		return place + " decides the answer, and it cannot be judged from the files"
	}
	return f.Detail
}

func (f Failure) ofCertificate(fault string) string {
	return "the TLS certificate of " + f.Host + " " + fault
}

func inBrackets(detail string) string {
	if detail == "" {
		return ""
	}
	return " (" + detail + ")"
}

func size(bytes int64) string {
	switch {
	case bytes%1e6 == 0:
		return fmt.Sprintf("%d MB", bytes/1e6)
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
