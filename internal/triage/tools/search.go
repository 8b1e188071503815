package tools

// Search finds the records that contain Text, in any letter case, and pass the filter.
type Search struct {
	Text string `json:"text,omitempty"`
	// Field is where the text must be, unless it is empty.
	Field string `json:"field,omitempty"`
	Filter
	Layout
	// After skips the records up to that number.
	After int `json:"after,omitempty"`
}

func (q Search) run(b *call) any {
	s, p := b.choose(q.Filter, containing(q.Field, q.Text)...)
	if p != nil {
		return p
	}
	page := b.pageAfter(&s, q.After, pageRoom, q.Layout, nil)
	return struct {
		Searched int `json:"searched"`
		numberedPage
		advice
	}{b.len(), page, b.adviseOn(&s, page.Matches, q.Layout)}
}

// containing returns no condition if there is nothing to ask.
func containing(field, text string) []Condition {
	if field == "" && text == "" {
		return nil
	}
	return []Condition{{field, "contains", text}}
}
