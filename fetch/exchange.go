package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"time"
)

// The unread end of a body is worth this much, to keep its connection for the next request.
const (
	drainBytes = 64 << 10
	drainTime  = 20 * time.Millisecond
)

// exchange is one request and the raw bytes of its answer, under a watchdog.
// The watchdog runs only while we wait, so a slow reader never times out.
type exchange struct {
	ctx       context.Context
	cancel    context.CancelCauseFunc
	life      context.Context // the client's
	slots     chan struct{}
	host      string
	silence   time.Duration
	allowance time.Duration // for all reads together

	watchdog *time.Timer
	waited   time.Duration
	raw      io.ReadCloser
	reusable bool // draining would save a connection
}

func (e *exchange) start(transport http.RoundTripper, request *http.Request) (*http.Response, error) {
	e.watchdog = time.AfterFunc(e.silence, func() { e.cancel(ErrTimeout) })
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { e.watchdog.Reset(e.silence) }}
	answer, err := transport.RoundTrip(request.WithContext(httptrace.WithClientTrace(e.ctx, trace)))
	e.watchdog.Stop()
	if err != nil {
		if e.ctx.Err() != nil {
			err = e.interruption()
		} else {
			err = describe(err, e.host)
		}
		e.release()
		return nil, err
	}
	e.raw = answer.Body
	e.reusable = request.URL.Host != "" && answer.ProtoMajor == 1 && !answer.Close && answer.ContentLength <= drainBytes
	return answer, nil
}

func (e *exchange) Read(p []byte) (int, error) {
	if e.ctx.Err() != nil {
		return 0, e.interruption()
	}
	if e.waited >= e.allowance {
		return 0, explain(ErrTimeout, "%s was still sending after %v, the limit for one download", e.host, e.allowance)
	}
	began := time.Now()
	e.watchdog.Reset(e.silence)
	n, err := e.raw.Read(p)
	e.watchdog.Stop()
	e.waited += time.Since(began)
	if err != nil && e.life.Err() != nil {
		e.cancel(nil) // a closing client may cut the connection before it cancels the request
	}
	switch {
	case err == nil:
	case e.ctx.Err() != nil:
		// A body that ends when its connection does would otherwise look complete.
		err = e.interruption()
	case errors.Is(err, io.EOF):
		e.reusable = false
	default:
		err = explain(errCutOff, "%s broke off before the end of the file (%v)", e.host, rootCause(err))
	}
	return n, err
}

// interruption says why the exchange's context ended.
func (e *exchange) interruption() error {
	if errors.Is(context.Cause(e.ctx), ErrTimeout) {
		return explain(ErrTimeout, "%s timed out after %v of silence; try a longer --timeout", e.host, e.silence)
	}
	return e.ctx.Err()
}

func (e *exchange) close() {
	if e.reusable && e.ctx.Err() == nil {
		e.watchdog.Reset(drainTime)
		_, _ = io.CopyN(io.Discard, e.raw, drainBytes+1)
		e.watchdog.Stop()
	}
	e.raw.Close()
	e.release()
}

func (e *exchange) release() {
	e.cancel(nil)
	<-e.slots
}
