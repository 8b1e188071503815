package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/testkit/guidetest"
)

const baseIncidents, baseRows = 5000, 591_340

// linear is the target for the time that ten times the work takes.
var linear = target{11, 10}

// A sealed is a file of incidents, its site, and what that took.
type sealed struct {
	input, site, about string
	gzip, run          usage
}

// incidents writes a file whose rows are made from real ones.
func (b *bench) incidents(name string, incidents, rows int) (string, error) {
	source, err := realData("guide/guide_sample.csv")
	if err != nil {
		return "", err
	}
	sample, err := os.ReadFile(source)
	if err != nil {
		return "", err
	}
	path := b.path(name + ".csv")
	return path, create(path, func(w io.Writer) error { return guidetest.Multiply(w, sample, incidents, rows, 1) })
}

func (b *bench) seal(name string, times, repeat int) (*sealed, error) {
	incidents, rows := times*b.scaled(baseIncidents), times*b.scaled(baseRows)
	input, err := b.incidents(name, incidents, rows)
	if err != nil {
		return nil, err
	}
	s := &sealed{input: input, site: b.path(name)}
	s.about = fmt.Sprintf("%s, %s, %.0f MB", display.Count(incidents, "incident"), display.Count(rows, "row"), megabytes(input))
	u, err := medians(repeat, b.gzip(input), b.sealing(input, s.site))
	if err != nil {
		return nil, err
	}
	s.gzip, s.run = u[0], u[1]
	return s, nil
}

func (b *bench) gzip(path string) trial { return b.process("gzip", "-6", "-c", path) }

// baseSite is made once, for every row that needs it.
func (b *bench) baseSite() (_ *sealed, err error) {
	if b.base == nil {
		b.base, err = b.seal("base", 1, b.repeat)
	}
	return b.base, err
}

func (b *bench) run() error {
	s, err := b.baseSite()
	if err != nil {
		return err
	}
	printRatio("`run`: "+s.about, s.run, "`gzip -6`", s.gzip, target{3, 1.5})
	printPeak(s.run, 512)
	printAmount("… the site", megabytes(s.site), "MB", target{must: 500})
	return nil
}

func (b *bench) verify() error {
	s, err := b.baseSite()
	if err != nil {
		return err
	}
	u, err := medians(b.repeat, b.process(b.exhibit, "verify", s.site))
	if err != nil {
		return err
	}
	printRatio("`verify` of that site", u[0], "`gzip -6`", s.gzip, target{2, 1})
	printPeak(u[0], 0)
	return nil
}

func (b *bench) again() error {
	s, err := b.baseSite()
	if err != nil {
		return err
	}
	u, err := medians(b.repeat, b.process(b.exhibit, "run", s.input, "-o", s.site, "--synthetic"))
	if err != nil {
		return err
	}
	printRatio("`run` again, nothing changed", u[0], "the first `run`", s.run, target{must: 1.0 / 3})
	return nil
}

func (b *bench) large() error {
	base, err := b.baseSite()
	if err != nil {
		return err
	}
	s, err := b.seal("large", 10, 1)
	if err != nil {
		return err
	}
	defer os.Remove(s.input)
	defer os.RemoveAll(s.site)
	printRatio("`run`: "+s.about, s.run, "`run` of a tenth", base.run, linear)
	printPeak(s.run, 1024)
	printAmount("… the site", megabytes(s.site), "MB", target{})
	u, err := medians(1, b.process(b.exhibit, "verify", s.site), b.process(b.exhibit, "verify", base.site))
	if err != nil {
		return err
	}
	printRatio("`verify` of that site", u[0], "`verify` of a tenth", u[1], linear)
	printPeak(u[0], 1024)
	return nil
}

// add is a day's run on a site that has grown for years.
func (b *bench) add() error {
	cases := b.scaled(50_000)
	input, err := b.incidents("years", cases, 2*cases)
	if err != nil {
		return err
	}
	site, day, days := b.path("years"), b.path("day.csv"), 0
	defer os.RemoveAll(site)
	if _, err := b.sealing(input, site)(); err != nil {
		return err
	}
	u, err := medians(b.repeat, func() (usage, error) {
		days++
		rows := make([]guidetest.Row, 100)
		for i := range rows {
			rows[i] = guidetest.R(fmt.Sprintf("IncidentId=day%d-%d", days, i))
		}
		if err := os.WriteFile(day, guidetest.CSV(rows...), 0o600); err != nil {
			return usage{}, err
		}
		return b.process(b.exhibit, "run", day, "-o", site, "--synthetic")()
	})
	if err != nil {
		return err
	}
	printAmount("`run` of 100 incidents into a site of "+display.Number(cases), u[0].wall.Seconds(), "s", target{must: 5})
	return nil
}

// medianCase returns the path, less its extension, of the base site's case of median size.
func (b *bench) medianCase() (string, error) {
	s, err := b.baseSite()
	if err != nil {
		return "", err
	}
	cases, err := casesIn(s.site)
	if err != nil {
		return "", err
	}
	return cases[len(cases)/2], nil
}

// casesIn returns the paths of a site's cases, less their extensions, the smallest bundle first.
func casesIn(site string) (cases []string, err error) {
	entries, err := os.ReadDir(filepath.Join(site, bundle.CasesDir))
	sizes := map[string]float64{}
	for _, e := range entries {
		if path := filepath.Join(site, bundle.CasesDir, e.Name()); filepath.Ext(path) == ".zip" {
			name := path[:len(path)-len(".zip")]
			cases, sizes[name] = append(cases, name), megabytes(path)
		}
	}
	if len(cases) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s has no case", site))
	}
	slices.SortFunc(cases, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	return cases, nil
}

// onlyCase seals an input that gives one case, and returns its path less the extension.
func (b *bench) onlyCase(input, site string) (string, error) {
	if _, err := b.sealing(input, site)(); err != nil {
		return "", err
	}
	cases, err := casesIn(site)
	if err != nil {
		return "", err
	}
	return cases[0], nil
}

// megabytes returns the size of a file, or of all those in a folder.
func megabytes(path string) (size float64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error { // this program has just written it
		if err == nil && !info.IsDir() {
			size += float64(info.Size()) / 1e6
		}
		return err
	})
	return size
}
