package derive

import (
	"math"
	"math/rand/v2"
	"testing"

	"exhibit/bundle"
)

func TestWilsonAgreesWithFloatingPoint(t *testing.T) {
	check := func(right, total int) {
		t.Helper()
		const z, slack = 1.645, 1e-7
		n, p := float64(total), float64(right)/float64(total)
		want := bundle.Certain * (p + z*z/(2*n) - z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))) / (1 + z*z/n)
		if got := float64(wilsonLower(right, total)); got > want+slack || got <= want-1-slack {
			t.Errorf("%d of %d: got %v, want %v rounded down", right, total, got, want)
		}
	}
	for total := 1; total <= 30; total++ {
		for right := range total + 1 {
			check(right, total)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		total := 1 + random.IntN(1<<random.IntN(31))
		check(random.IntN(total+1), total)
		check(total, total)
	}
}

func TestNoHistoryGivesCertainty(t *testing.T) {
	if got := wilsonLower(math.MaxInt, math.MaxInt); got != bundle.Certain-1 {
		t.Errorf("got %d", got)
	}
}

func TestCalibrated(t *testing.T) {
	h := &bundle.History{Label: bundle.TruePositive, Bins: []bundle.Bin{
		{From: 1000, Right: 50, Total: 100},
		{From: 5000, Right: 99, Total: 100},
		{From: 7000, Right: 90, Total: 100},
		{From: 9000, Right: 100, Total: 100},
	}}
	// The second bin is held down to the third; the third is not lifted to the second.
	for score, want := range map[int]int{1000: 4188, 4999: 4188, 5000: 8396, 8999: 8396, 9000: 9736, bundle.Certain: 9736} {
		h.Score = score
		if got := Calibrated(h, bundle.TruePositive); got == nil {
			t.Errorf("score %d: got none, want %d", score, want)
		} else if *got != want {
			t.Errorf("score %d: got %d, want %d", score, *got, want)
		}
	}
	if Calibrated(h, bundle.FalsePositive) != nil || Calibrated(nil, bundle.TruePositive) != nil {
		t.Error("a label that no history backs has a confidence")
	}
	if h.Score = 999; Calibrated(h, bundle.TruePositive) != nil {
		t.Error("a score below every bin has a confidence")
	}
}
