package evidence

import (
	"fmt"
	"time"

	"exhibit/internal/evidence/coverage"
)

// A record whose time names no year has the field YearField, which says where its year came from, or is "none". If it
// is "none", the record has no time, and SecondField gives the seconds since the start of its log's first year.
const (
	YearField   = coverage.YearField
	SecondField = coverage.SecondField
)

// A Year is the user's statement of the latest year, and perhaps month, in which logs that name no year end. Number is
// 0 if the user has not said, and Month may be 0.
type Year struct{ Number, Month int }

// ParseYear reads what String writes.
func ParseYear(text string) (Year, error) {
	if text == "" {
		return Year{}, nil
	}
	if t, err := time.Parse("2006", text); err == nil && t.Year() >= 1980 {
		return Year{Number: t.Year()}, nil
	}
	if t, err := time.Parse("2006-01", text); err == nil && t.Year() >= 1980 {
		return Year{t.Year(), int(t.Month())}, nil
	}
	return Year{}, fmt.Errorf("%.60q is not a year from 1980 on, such as 2024, or a year and a month, such as 2024-01", text)
}

func (y Year) String() string {
	switch {
	case y.Number == 0:
		return ""
	case y.Month == 0:
		return fmt.Sprintf("%04d", y.Number)
	}
	return fmt.Sprintf("%04d-%02d", y.Number, y.Month)
}
