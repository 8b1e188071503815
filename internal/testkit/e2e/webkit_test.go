package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"exhibit/internal/testkit/testenv"
)

// A webKit is Safari's engine, driven by WebDriver. It has no headless mode, and so gets a virtual screen.
type webKit struct {
	t       *testing.T
	ctx     context.Context
	session string
}

func newWebKit(t *testing.T) *webKit {
	screenProgram, driverProgram, home := testenv.Program(t, "Xvfb"), testenv.Program(t, "WebKitWebDriver"), t.TempDir()
	// The deadline only ends a test that hangs.
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	start := func(cmd *exec.Cmd) {
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { stop(); _ = cmd.Wait() })
	}
	screen := exec.CommandContext(ctx, screenProgram, "-displayfd", "1", "-nolisten", "tcp")
	output, _ := screen.StdoutPipe()
	start(screen)
	display, _ := bufio.NewReader(output).ReadString('\n')

	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = free.Close()
	driver := exec.CommandContext(ctx, driverProgram, "--host=127.0.0.1", fmt.Sprint("--port=", free.Addr().(*net.TCPAddr).Port))
	driver.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "DISPLAY=:" + strings.TrimSpace(display), "MESA_SHADER_CACHE_DISABLE=true"}
	start(driver)

	w := &webKit{t: t, ctx: ctx, session: "http://" + free.Addr().String()}
	until(t, "the driver starts", func() bool { return w.send(http.MethodGet, "/status", nil, nil) == nil })
	var opened struct{ SessionID string }
	w.post("/session", map[string]any{"capabilities": struct{}{}}, &opened)
	w.session += "/session/" + opened.SessionID
	t.Cleanup(func() { _ = w.send(http.MethodDelete, "", nil, nil) })
	return w
}

func (w *webKit) send(method, path string, params, value any) error {
	var body []byte
	if params != nil {
		body, _ = json.Marshal(params)
	}
	request, _ := http.NewRequestWithContext(w.ctx, method, w.session+path, bytes.NewReader(body))
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, reply.Status)
	}
	return json.NewDecoder(reply.Body).Decode(&struct{ Value any }{value})
}

func (w *webKit) post(path string, params map[string]any, value any) {
	w.t.Helper()
	if err := w.send(http.MethodPost, path, params, value); err != nil {
		w.t.Fatal(err)
	}
}

func (w *webKit) waitFor(condition string) {
	w.t.Helper()
	until(w.t, condition, func() (holds bool) {
		w.post("/execute/sync", map[string]any{"script": "return Boolean(" + condition + ")", "args": []any{}}, &holds)
		return holds
	})
}

func TestWebKitChecksACaseAndAnotherCopy(t *testing.T) {
	w := newWebKit(t)
	addresses, sealed := waysToOpen(t)
	for _, address := range addresses {
		w.post("/url", map[string]any{"url": address}, nil)
		w.waitFor(`document.documentElement.dataset.result == "self-check"`)
	}
	var field map[string]string
	w.post("/element", map[string]any{"using": "css selector", "value": "#other-copy"}, &field)
	for _, id := range field {
		w.post("/element/"+id+"/value", map[string]any{"text": sealed}, nil)
	}
	w.waitFor(`document.getElementById("other-result").textContent.includes("They match.")`)
	for _, step := range draftsAQuote {
		w.waitFor(step)
	}
	w.post("/url", map[string]any{"url": indexBeside(addresses[2])}, nil)
	for _, step := range sortsTheIndex {
		w.waitFor(step)
	}
}
