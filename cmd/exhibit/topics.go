package main

import (
	"embed"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"text/template"

	"github.com/spf13/cobra"

	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence"
)

// Each file is one topic of "exhibit help": a line that sums it up, and then a template.
// The manual explains; these are for looking a detail up.
//
//go:embed topics/*.txt
var topicFiles embed.FS

// helpTopics returns commands that cannot be run, which is what cobra lists as topics.
func helpTopics() (topics []*cobra.Command) {
	files, _ := topicFiles.ReadDir("topics") // it is embedded
	for _, file := range files {
		text, _ := topicFiles.ReadFile("topics/" + file.Name())
		summary, _, _ := strings.Cut(string(text), "\n")
		topic := &cobra.Command{Use: strings.TrimSuffix(file.Name(), ".txt"), Short: summary}
		topic.SetHelpFunc(func(c *cobra.Command, _ []string) {
			if misusedTopic(c) == nil {
				printTopic(c.OutOrStdout(), string(text))
			}
		})
		topics = append(topics, topic)
	}
	return topics
}

// misusedTopic keeps a slip such as "exhibit checks case.zip" from passing for a check that succeeded.
func misusedTopic(c *cobra.Command) error {
	if c.IsAdditionalHelpTopicCommand() && c.Flags().NArg() > 0 {
		return fmt.Errorf("%q is a topic of help, and no command", c.Name())
	}
	return nil
}

// printTopic fills in the code's own tables, so that those cannot go stale, and aligns their tabs.
func printTopic(out io.Writer, text string) {
	tables := template.FuncMap{"readers": evidence.Readers, "logSources": sigma.LogSources}
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if err := template.Must(template.New("").Funcs(tables).Parse(text)).Execute(aligned, nil); err != nil {
		fmt.Fprintln(aligned, err)
	}
	_ = aligned.Flush() // execute reports an output that cannot be written
}
