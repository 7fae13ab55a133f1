package render

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

// withoutNetwork leaves the browser no way out: no name or address resolves, not even that of its proxy.
var withoutNetwork = []string{
	"host-resolver-rules=MAP * ~NOTFOUND", "proxy-server=http://no-network.invalid", "proxy-bypass-list=<-loopback>",
	"disable-quic", "force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"webrtc-ip-handling-policy=disable_non_proxied_udp", "disable-background-networking", "disable-component-update",
}

// withoutExtras leaves out what only costs time, and what would let a page outlive its turn.
var withoutExtras = []string{
	"headless", "no-first-run", "no-default-browser-check", "mute-audio", "disable-gpu", "disable-software-rasterizer",
	"disable-extensions", "disable-component-extensions-with-background-pages", "disable-default-apps", "disable-sync",
	"disable-breakpad", "disable-dev-shm-usage", "password-store=basic", "use-mock-keychain",
	"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
	"disable-ipc-flooding-protection", "block-new-web-contents", "deny-permission-prompts",
	"blink-settings=imagesEnabled=false",
	"js-flags=--max-old-space-size=512", // in MB; a script that takes more ends its own tab
	"disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,Prerender2," +
		"SpareRendererForSitePerProcess,Translate,MediaRouter,OptimizationHints",
}

// process is one running browser, with a folder for all that it writes.
type process struct {
	ctx  context.Context // of chromedp; it ends when the browser does
	stop func()
}

// running holds each process, for Abandon.
var running sync.Map

func launch(ctx context.Context, program Program) (*process, error) {
	folder, err := os.MkdirTemp("", "robotscope-")
	if err != nil {
		return nil, fmt.Errorf("the browser needs a temporary folder: %w", err)
	}
	allocator, endProcess := chromedp.NewExecAllocator(context.Background(), options(program, folder)...)
	quiet := func(string, ...any) {}
	p := &process{}
	var endBrowser context.CancelFunc
	p.ctx, endBrowser = chromedp.NewContext(allocator, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	p.stop = sync.OnceFunc(func() {
		endBrowser()
		endProcess()
		removeFolder(folder)
		running.Delete(p)
	})
	running.Store(p, true)
	defer context.AfterFunc(ctx, endProcess)()
	if _, err := chromedp.Targets(p.ctx); err != nil {
		p.stop()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// Not wrapped: chromedp reports a browser that has died as a cancelled context.
		return nil, fmt.Errorf("the browser %s did not start: %s", program.path, strings.TrimSuffix(brief(err), ":"))
	}
	return p, nil
}

func options(program Program, folder string) []chromedp.ExecAllocatorOption {
	all := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program.path), chromedp.ModifyCmdFunc(setApart),
		chromedp.Flag("no-sandbox", program.noSandbox), // also if false, or chromedp would choose
		chromedp.UserDataDir(filepath.Join(folder, "profile")),
		chromedp.Env("TMPDIR="+folder, "XDG_CONFIG_HOME="+folder, "XDG_CACHE_HOME="+folder),
	}
	for _, flag := range slices.Concat(withoutNetwork, withoutExtras) {
		if name, value, hasValue := strings.Cut(flag, "="); hasValue {
			all = append(all, chromedp.Flag(name, value))
		} else {
			all = append(all, chromedp.Flag(name, true))
		}
	}
	return all
}

// brief is the start of what a browser said, on one line.
func brief(err error) string {
	const mostWords = 60
	words := strings.Fields(err.Error())
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

// removeFolder tries more than once, since the browser's helpers may write for a moment longer.
func removeFolder(folder string) {
	for range 50 {
		if os.RemoveAll(folder) == nil {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Abandon ends every browser, and removes its folder. It is for a program that must end at once.
func Abandon() {
	for p := range running.Range {
		p.(*process).stop()
	}
}
