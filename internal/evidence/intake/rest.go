package intake

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
)

// A Rest is the records that a large case read and did not keep, found again in its originals. Their numbers go on from
// the case's last record, in the order of the files. A nil Rest has no records.
type Rest struct {
	files []restFile
	count int
}

type restFile struct {
	source  int
	records *collection.Records
	// kept has the indexes in the file of the records that the case kept. first is the number of the file's first
	// record that it did not keep.
	kept  []int
	first int
}

// Reach reads a case's originals again, and returns the records that the case did not keep. It knows the originals by
// their SHA-256. Call done when the records are no longer needed.
func Reach(ctx context.Context, c *bundle.Case, inputs []collection.Input, o Options) (_ *Rest, done func(), err error) {
	files, done, err := Originals(ctx, c, inputs, o)
	if err != nil {
		return nil, nil, err
	}
	rest, err := RestOf(ctx, c, files)
	if err != nil {
		done()
		return nil, nil, err
	}
	return rest, done, nil
}

// Originals is the first half of [Reach]: it returns the files, for [RestOf].
func Originals(ctx context.Context, c *bundle.Case, inputs []collection.Input, o Options) (_ []Portion, done func(), err error) {
	if slices.ContainsFunc(c.Records, func(r bundle.Part[bundle.Record]) bool { return r.Withheld }) ||
		slices.ContainsFunc(c.Intake.Sources, func(s bundle.Source) bool { return s.File.Withheld }) {
		return nil, nil, errors.New("this copy withholds records or files, so they cannot be found in its originals; give the full copy")
	}
	if o.Reading.Zone, err = ZoneOf(c); err != nil {
		return nil, nil, err
	}
	if o.Reading.Year, err = YearOf(c); err != nil {
		return nil, nil, err
	}
	found, done, err := Reread(ctx, c, inputs, o)
	if err != nil {
		return nil, nil, err
	}
	files := make([]Portion, len(found))
	for i, f := range found {
		files[i] = f.Portion
	}
	return files, done, nil
}

// RestOf finds a case's records in its files, and returns the others. It fails if a file that the case kept only a part
// of is missing, or does not give the sealed records.
func RestOf(ctx context.Context, c *bundle.Case, files []Portion) (*Rest, error) {
	rest := new(Rest)
	for i, own := range PortionsOf(c) {
		if !own.IsSifted() {
			continue
		}
		name := own.File.Value.Name
		at := slices.IndexFunc(files, func(p Portion) bool { return p.Host != nil && p.digest() == own.digest() })
		if at < 0 {
			return nil, fmt.Errorf("the case was also read from %.120q, and no file that was given has its SHA-256", name)
		}
		kept, err := placesOf(ctx, own.Host, files[at].Host)
		if err != nil {
			return nil, err
		}
		if len(kept) != own.Len() || files[at].Len() != own.Read {
			return nil, fmt.Errorf("%.120q does not give the records that are sealed of it; \"exhibit replay\" says more", name)
		}
		rest.files = append(rest.files, restFile{i + 1, files[at].Host, kept, len(c.Records) + rest.count + 1})
		rest.count += own.Read - own.Len()
	}
	return rest, nil
}

// placesOf returns, in rising order, the indexes in all of the records in some. A record that is not found is left out.
// The records in some may be in any order, since a case has those that an examiner quoted last.
func placesOf(ctx context.Context, some, all *collection.Records) (places []int, _ error) {
	records, err := some.All(ctx)
	if err != nil {
		return nil, err
	}
	sought := map[bundle.Text][]*bundle.Record{}
	for i := range records {
		sought[records[i].Position] = append(sought[records[i].Position], &records[i])
	}
	err = all.Scan(ctx, func(first int, records []bundle.Record) func() error {
		return func() error {
			for i := range records {
				rivals := sought[records[i].Position]
				if at := slices.IndexFunc(rivals, func(r *bundle.Record) bool { return IsSame(&records[i], r) }); at >= 0 {
					places, sought[records[i].Position] = append(places, first+i), slices.Delete(rivals, at, at+1)
				}
			}
			return nil
		}
	})
	return places, err
}

// IsSame reports whether two records are equal, apart from their Source.
func IsSame(a, b *bundle.Record) bool {
	return a.Position == b.Position && a.Kind == b.Kind && a.Time.Equal(b.Time) && slices.Equal(a.Fields, b.Fields)
}

// Len returns the number of records.
func (r *Rest) Len() int {
	if r == nil {
		return 0
	}
	return r.count
}

// Scan is like [collection.Records.Scan], but numbers the records as the Rest does.
func (r *Rest) Scan(ctx context.Context, use func(first int, records []bundle.Record) (then func() error)) error {
	for i := 0; r != nil && i < len(r.files); i++ {
		f := &r.files[i]
		err := f.records.Scan(ctx, func(first int, records []bundle.Record) func() error {
			before, _ := slices.BinarySearch(f.kept, first)
			others, kept := make([]bundle.Record, 0, len(records)), f.kept[before:]
			for j, record := range records {
				if len(kept) > 0 && kept[0] == first+j {
					kept = kept[1:]
					continue
				}
				record.Source = f.source
				others = append(others, record)
			}
			return use(f.first+first-before, others)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Of returns the part of the rest that is from one source, for [Rest.Scan] and [Rest.Each].
func (r *Rest) Of(source int) *Rest {
	return &Rest{files: slices.DeleteFunc(slices.Clone(r.files), func(f restFile) bool { return f.source != source })}
}

// Each gives use, in order, the records that are wanted. isWanted is called on all cores.
func (r *Rest) Each(ctx context.Context, isWanted func(*bundle.Record) bool, use func(number int, r bundle.Record)) error {
	return r.Scan(ctx, func(first int, records []bundle.Record) func() error {
		var wanted []int
		for i := range records {
			if isWanted(&records[i]) {
				wanted = append(wanted, i)
			}
		}
		return func() error {
			for _, i := range wanted {
				record := records[i]
				record.Fields = slices.Clone(record.Fields)
				use(first+i, record)
			}
			return nil
		}
	})
}

// Fetch returns the records with the given numbers, which must rise and be within the Rest.
func (r *Rest) Fetch(ctx context.Context, numbers []int) (all []bundle.Record, _ error) {
	for i := 0; len(numbers) > 0; i++ {
		f := &r.files[i]
		var places []int
		for ; len(numbers) > 0 && numbers[0] < f.first+f.records.Count-len(f.kept); numbers = numbers[1:] {
			others := numbers[0] - f.first
			places = append(places, others+sort.Search(len(f.kept), func(k int) bool { return f.kept[k]-k > others }))
		}
		records, err := f.records.Fetch(ctx, places)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			record.Source = f.source
			all = append(all, record)
		}
	}
	return all, nil
}
