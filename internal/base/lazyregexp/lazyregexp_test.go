package lazyregexp

import "testing"

func TestAWrongExpressionFailsAnyTest(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it was not compiled")
		}
	}()
	New("(")
}
