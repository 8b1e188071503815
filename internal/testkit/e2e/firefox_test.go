package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"exhibit/internal/testkit/testenv"
)

// A firefox is driven by WebDriver BiDi, since it has no DevTools protocol.
type firefox struct {
	t      *testing.T
	socket *websocket.Conn
	tab    string
}

func newFirefox(t *testing.T) *firefox {
	program, profile := testenv.Program(t, "firefox-esr", "firefox"), t.TempDir()
	// Whatever Firefox would ask of its makers ends at this proxy. Loopback does not go through it.
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	write(t, filepath.Join(profile, "user.js"), fmt.Appendf(nil, `user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 1);
		user_pref("network.proxy.http", "127.0.0.1"); user_pref("network.proxy.http_port", %[1]d);
		user_pref("network.proxy.ssl", "127.0.0.1"); user_pref("network.proxy.ssl_port", %[1]d);
		user_pref("network.proxy.failover_direct", false); user_pref("network.proxy.allow_bypass", false);`, proxy.Listener.Addr().(*net.TCPAddr).Port))
	// The deadline only ends a test that hangs.
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	cmd := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	output, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	f := &firefox{t: t}
	t.Cleanup(func() {
		if f.socket == nil || f.socket.WriteJSON(map[string]any{"id": 0, "method": "browser.close", "params": struct{}{}}) != nil {
			stop()
		}
		_ = cmd.Wait()
		stop()
	})
	address, isListening := "", false
	for lines := bufio.NewScanner(output); !isListening && lines.Scan(); {
		_, address, isListening = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	socket, reply, err := websocket.DefaultDialer.Dial(address+"/session", nil)
	if err != nil {
		t.Fatal(err)
	}
	_, f.socket = reply.Body.Close(), socket
	f.call("session.new", map[string]any{"capabilities": struct{}{}})
	f.tab = f.call("browsingContext.create", map[string]any{"type": "tab"}).Context
	return f
}

type bidiResult struct {
	Context string
	Result  struct {
		Value    json.RawMessage
		SharedID string
	}
}

func (f *firefox) call(method string, params map[string]any) bidiResult {
	f.t.Helper()
	var reply struct {
		Message string
		Result  bidiResult
	}
	err := f.socket.WriteJSON(map[string]any{"id": 1, "method": method, "params": params})
	if err == nil {
		err = f.socket.ReadJSON(&reply)
	}
	if err != nil || reply.Message != "" {
		f.t.Fatal(method, err, reply.Message)
	}
	return reply.Result
}

func (f *firefox) waitFor(condition string) {
	f.t.Helper()
	ask := map[string]any{"expression": "Boolean(" + condition + ")", "awaitPromise": false, "target": map[string]string{"context": f.tab}}
	until(f.t, condition, func() bool { return string(f.call("script.evaluate", ask).Result.Value) == "true" })
}

func TestFirefoxChecksAndBreaksACase(t *testing.T) {
	f := newFirefox(t)
	addresses, _ := waysToOpen(t)
	for _, address := range addresses {
		f.call("browsingContext.navigate", map[string]any{"context": f.tab, "url": address, "wait": "complete"})
		f.waitFor(`document.documentElement.dataset.result == "self-check"`)
		f.waitFor(`!document.querySelector("[data-break=step]").click()`)
		f.waitFor(`document.querySelector("#broken [data-check=chain] .fail")`)
		for _, step := range draftsAQuote {
			f.waitFor(step)
		}
	}
	f.call("browsingContext.navigate", map[string]any{"context": f.tab, "url": indexBeside(addresses[2]), "wait": "complete"})
	for _, step := range sortsTheIndex {
		f.waitFor(step)
	}
}
