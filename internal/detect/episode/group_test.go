package episode

import "testing"

// Only a light group's leader is tried against the grave episodes, so a case would not replay if that were left to a map's order.
func TestAGroupAlwaysHasTheSameLeader(t *testing.T) {
	for range 100 {
		a, b := tie{record, "1"}, tie{record, "2"}
		members := []*member{{ties: []tie{a}}, {ties: []tie{b}}, {ties: []tie{a, b}}}
		for _, m := range members {
			m.with = m
		}
		if indexOf(members, func(*member) bool { return true }).chain(story, forever); members[2].leader() != members[1] {
			t.Fatal("the leader has changed")
		}
	}
}
