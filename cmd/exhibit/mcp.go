package main

import (
	"context"
	"fmt"
	"os"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/internal/triage/mcp"
	"exhibit/site"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

func mcpCommand() *cobra.Command {
	var r reader
	// The account of the files goes to standard error, since standard output is the protocol's.
	j := job{teller: teller{json: true}}
	c := &cobra.Command{
		Use:   "mcp FOLDER|BUNDLE [ORIGINAL...] [--seal SITE]",
		Short: "Let your own assistant question a case, over the Model Context Protocol",
		Long: `Mcp serves read-only tools on standard input and output: overview, findings,
episode, search, timeline, count, process, session, record, entity, path and
similar. The prompt "investigate" sets out a method. It takes a sealed case, which
it checks first, or evidence, which it triages in memory. Without --seal it writes nothing.
A large case keeps only some of its records: given its originals, the tools reach all.

With --seal it also has add_finding, refute_finding and conclude, and seals every call
and reply as the case's next revision in SITE: at conclude, or when the client goes.
The assistant can hold a case back. It cannot take weight from a finding, or close one.

Whatever the assistant asks for goes to that assistant's model.

Evidence is first sealed as "exhibit run" would seal it. A BUNDLE must be the site's, or a
first revision under the same key. add_finding and refute_finding take one item of a work
file (see "exhibit examine --help"). A dispute is sealed for an examiner to rule on.
A call after conclude starts another revision.

Give a client full paths, and a key with no passphrase, since the server has no terminal:
  {"mcpServers": {"exhibit": {"command": "/usr/local/bin/exhibit",
    "args": ["mcp", "/cases/site/cases/KEY.zip", "--seal", "/cases/site"]}}}

  Claude Code      .mcp.json
  Claude Desktop   claude_desktop_config.json, in ~/Library/Application Support/Claude
                   or %APPDATA%\Claude
  Cursor           .cursor/mcp.json
  Gemini CLI       .gemini/settings.json
  VS Code          .vscode/mcp.json, with "servers" in place of "mcpServers"
  Codex            ~/.codex/config.toml, as the table [mcp_servers.exhibit]`,
		Example: "  exhibit mcp ./collection\n  exhibit mcp site/cases/0f3a….zip --seal site",
		Args:    needs("a FOLDER or BUNDLE", 1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			// A bundle that is damaged must be refused, and not read as a ZIP of evidence.
			info, err := os.Stat(args[0])
			switch isCase := err == nil && !info.IsDir() && isSealed(args[0]); {
			case isCase && j.site != "":
				return j.sealBundle(c.Context(), &r, args[0], args[1:])
			case isCase:
				return serveSealed(c.Context(), &r, args[0], args[1:])
			case len(args) > 1:
				return usage(fmt.Errorf("%s is not a sealed case, so it takes no ORIGINAL after it", args[0]))
			case j.site != "":
				c.Flags().Visit(func(f *pflag.Flag) { j.Stated = append(j.Stated, f.Name) })
				return j.sealEvidence(c.Context(), args[0])
			}
			return j.serveEvidence(c.Context(), args[0])
		},
	}
	c.Flags().Var(fileFlag{&j.site}, "seal", "let the assistant add to the case, and seal its investigation in this `SITE`")
	c.Flags().BoolVar(&j.changeKey, "change-key", false, "go on with a site that another key signed")
	addKeyFlag(c, &j.key)
	r.addFlags(c)
	j.evidence.addFlags(c)
	c.Flags().Lookup("incident").Usage = "the `NAME` of the incident to serve, if an export holds several"
	return c
}

func serveSealed(ctx context.Context, r *reader, path string, originals []string) error {
	server := mcp.Start(ctx, &sdk.StdioTransport{})
	defer server.Close()
	view, err := r.open(path)
	if err != nil {
		return err
	}
	policy, err := derive.PolicyOf(view.Shown().Case)
	if err != nil {
		return err
	}
	rest, done, err := reach(ctx, view.Shown().Case, path, originals)
	if err != nil {
		return err
	}
	defer done()
	return server.Serve(ctx, view.Shown().Case, rest, policy, "A sealed case. Its verification: "+resultNames[view.Report.Result]+".")
}

func isSealed(path string) bool {
	r := audit.File(path, verifier.Options{BundleOnly: true})
	return r.Check(verifier.CheckSeal) != nil || r.Check(verifier.CheckFormat) != nil
}

// withIncident reads evidence, and gives use the one incident that is meant. w is the site that it is for, or nil.
func (j *job) withIncident(ctx context.Context, path string, w *site.Writer, use func(*intake.Incident) error) error {
	j.Policy = derive.Released()
	if err := j.evidence.apply(&j.Settings); err != nil {
		return err
	}
	wanted := bundle.Text(j.evidence.incident)
	j.evidence.incident = ""
	reading := j.anyEvidence()
	if w != nil {
		reading.Site = w
	}
	set, err := j.read(ctx, inputsAt([]string{path}), reading)
	if err != nil {
		return err
	}
	defer set.Close()
	for in, err := range set.Incidents() {
		if err != nil {
			return err
		}
		if in.ID == wanted || wanted == "" && (set.Len() == 1 || in.Kind == bundle.Collection) {
			return use(in)
		}
	}
	return usage(fmt.Errorf("%s holds %s; name one of them with --incident", path, bundle.Count(set.Len(), "incident")))
}

func (j *job) serveEvidence(ctx context.Context, path string) error {
	server := mcp.Start(ctx, &sdk.StdioTransport{})
	defer server.Close()
	j.Marking = triage.DefaultMarking
	return j.withIncident(ctx, path, nil, func(in *intake.Incident) error {
		d, err := triage.Begin(ctx, in, &j.Settings)
		if err == nil {
			err = j.Judge(ctx, d, time.Now)
		}
		if err != nil {
			return err
		}
		rest, err := intake.RestOf(ctx, d.Case, d.Portions)
		if err != nil {
			return err
		}
		return server.Serve(ctx, d.Case, rest, j.Policy, "Evidence that the built-in rules have just triaged. Nothing is sealed.")
	})
}
