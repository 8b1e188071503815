package worker_test

import (
	"testing"

	"exhibit/internal/testkit/testenv"
	"exhibit/internal/testkit/workerd"
)

func TestUnderWorkerd(t *testing.T) {
	testenv.Program(t, "make")
	program := workerd.Find()
	if program == "" {
		testenv.Missing(t, "workerd")
	}
	exercise(t, func(all ...settings) []string {
		urls, stop, err := workerd.Start(t.Context(), program, t.TempDir(), t.Output(), all...)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(stop)
		return urls
	})
}
