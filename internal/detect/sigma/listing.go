package sigma

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Listing tells a writer of rules what one log source sees.
type Listing struct {
	// Name is the log source as a rule has it, such as "product: linux, service: sshd".
	Name string
	Logs []string
}

// LogSources lists the log sources that rules can name, sorted by product, service and category.
func LogSources() (all []Listing) {
	sources := slices.Collect(maps.Keys(otherSources))
	for category := range categories {
		sources = append(sources, logSource{Product: "windows", Category: category})
	}
	for service := range services {
		sources = append(sources, logSource{Product: "windows", Service: service})
	}
	slices.SortFunc(sources, func(a, b logSource) int {
		return cmp.Or(cmp.Compare(a.Product, b.Product), cmp.Compare(a.Service, b.Service), cmp.Compare(a.Category, b.Category))
	})
	for _, s := range sources {
		all = append(all, Listing{s.name(), describe(s.feeds())})
	}
	return all
}

func (s logSource) name() string {
	parts := []string{"product: " + s.Product, "category: " + s.Category, "service: " + s.Service}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.HasSuffix(part, " ") }), ", ")
}

// describe gives each log once, followed by its event ids.
func describe(feeds []feed) (logs []string) {
	last := ""
	for _, f := range feeds {
		log := strings.TrimSpace(f.kind + " " + f.channel)
		if f.only != nil {
			log += " (part)"
		}
		if f.translate != nil {
			log += " (translated)"
		}
		if log != last {
			logs, last = append(logs, log), log
		}
		if f.id != "" {
			logs[len(logs)-1] += " " + f.id
		}
	}
	return logs
}
