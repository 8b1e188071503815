package mcp

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"exhibit/bundle"
	"exhibit/internal/triage"
	"exhibit/verifier/derive"
)

func TestOnlyCallsWaitForTheCase(t *testing.T) {
	for want, end := range map[string]func(*Server){
		`calling "tools/call"`: (*Server).Close,
		"the overview": func(s *Server) {
			_ = s.ServeSealing(func(_ context.Context, _ bundle.Text, tool string, _ []byte) (triage.Exchange, error) {
				return triage.Exchange{Reply: bundle.Text("the " + tool)}, nil
			})
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			ours, theirs := sdk.NewInMemoryTransports()
			server := StartSealing(t.Context(), ours, derive.Released())
			session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), theirs, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) == 0 {
				t.Fatalf("with no case yet, the tools are %v, %v", list, err)
			}
			reply := make(chan string, 1)
			go func() {
				if result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "overview"}); err != nil {
					reply <- err.Error()
				} else {
					reply <- result.Content[0].(*sdk.TextContent).Text
				}
			}()
			if synctest.Wait(); len(reply) > 0 {
				t.Fatalf("the call did not wait: %s", <-reply)
			}
			go end(server)
			if got := <-reply; !strings.Contains(got, want) {
				t.Errorf("the reply is %q, and lacks %q", got, want)
			}
		})
	}
}
