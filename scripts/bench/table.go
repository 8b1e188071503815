package main

import (
	"fmt"
	"time"
)

// A target is the most that a figure must be, and the most that it should be. Zero is none.
type target struct{ must, aim float64 }

func (t target) judge(figure float64) string {
	switch {
	case t.must == 0:
		return ""
	case figure <= t.aim:
		return "met, and the aim"
	case figure <= t.must:
		return "met"
	}
	return "MISSED"
}

func (t target) in(unit string) string {
	switch {
	case t.must == 0:
		return ""
	case t.aim == 0:
		return fmt.Sprintf("%.4g%s", t.must, unit)
	}
	return fmt.Sprintf("%.4g%s, aim %.4g%s", t.must, unit, t.aim, unit)
}

// The table is Markdown, and is printed line by line because a row can take minutes.
func printLine(work, figure, cpu, reference, ratio, target, result string) {
	fmt.Printf("| %-58s | %9s | %8s | %-42s | %6s | %-18s | %-16s |\n", work, figure, cpu, reference, ratio, target, result)
}

func printHeader() {
	printLine("Work", "Figure", "CPU", "Reference", "Ratio", "Target", "Result")
	printLine("---", "--:", "--:", "---", "--:", "---", "---")
}

func printRatio(work string, u usage, name string, reference usage, t target) {
	ratio := float64(u.wall) / float64(reference.wall)
	if name += ": " + brief(reference.wall); reference.cpu > 0 {
		name += " (CPU " + brief(reference.cpu) + ")"
	}
	printLine(work, brief(u.wall), brief(u.cpu), name, fmt.Sprintf("%.2f×", ratio), t.in("×"), t.judge(ratio))
}

func printAmount(work string, amount float64, unit string, t target) {
	printLine(work, fmt.Sprintf("%.4g %s", amount, unit), "", "", "", t.in(" "+unit), t.judge(amount))
}

func printTime(work string, d time.Duration) { printLine(work, brief(d), "", "", "", "", "") }

func printPeak(u usage, mostMiB float64) {
	if u.peak == 0 {
		printUnmeasured("… peak memory", "this system does not tell it")
		return
	}
	printAmount("… peak memory", float64(u.peak>>20), "MiB", target{must: mostMiB})
}

func printUnmeasured(work, why string) { printLine(work, "", "", why, "", "", "not measured") }

func brief(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < time.Second:
		return fmt.Sprintf("%.1f ms", 1000*d.Seconds())
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}
