package letters

import "testing"

func TestIndexCountsTheBytesOfTheTextItself(t *testing.T) {
	for _, test := range []struct {
		text, part string
		want       int
	}{
		{"Администратор", "ИСТР", 10}, {"ΟΔΥΣΣΕΥΣ", "ευς", 10}, {"İİ.exe", ".EXE", 4}, {"\xff\xffab", "B", 3}, {"abc", "", 0}, {"résumé", "resume", -1},
	} {
		if got := Index(test.text, test.part); got != test.want {
			t.Errorf("%q in %q: %d, want %d", test.part, test.text, got, test.want)
		}
	}
}
