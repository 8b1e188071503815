package protocol

import (
	"crypto/sha256"
	"errors"
	"hash"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"exhibit/bundle"
	"exhibit/site/report"
	"exhibit/verifier"
)

// An Examination asks for a piece of HTML about the open case.
type Examination struct {
	// What says how to read Number and Text. See [Handler.examine].
	What   string `json:"what"`
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// A desk is what a reader has done with the open case so far.
type desk struct {
	excluded []int
	lost     []int
	finder   *report.Finder
	hash     hash.Hash
}

func (h *Handler) examine(e *Examination, file []byte) (*Response, error) {
	v, d := h.view, &h.desk
	b := v.Shown()
	if b == nil {
		return nil, errors.New("no case is open")
	}
	// Another copy is checked whole, page and all, and no chain has been asked about it.
	verify := func(data []byte) *verifier.Report {
		o := h.options
		o.Name, o.BundleOnly, o.Chain = e.Text, false, nil
		return verifier.Verify(data, o)
	}
	var node g.Node = g.Group{}
	var err error
	switch e.What {
	case "record":
		node = v.Records(e.Number)
	case "finding":
		node = v.Quoted(e.Number)
	case "whole":
		node = v.Whole(e.Number)
	case "findings":
		node = v.Findings(e.Text, e.Number)
	case "appendix":
		node = v.Appendix()
	case "more":
		node = v.More(e.Text, e.Number)
	case "quote":
		quote, err := v.Quote(e.Number, e.Text)
		return &Response{Quote: quote}, err
	case "text":
		node = v.Part(e.Number)
	case "step":
		node = v.Step(e.Number)
	case "search":
		if d.finder == nil {
			d.finder = report.NewFinder(b.Case)
		}
		node = v.Search(d.finder, e.Text, e.Number)
	case "exclude":
		d.excluded = recordsIn(b.Case, e.Text)
		node, d.lost = v.WhatIf(d.excluded)
	case "break-record":
		node, err = v.BreakRecord(e.Number, verify)
	case "break-step":
		node, err = v.BreakStep(e.Number, verify)
	case "other-copy":
		node = v.OtherCopy(verify(file))
	case "hash":
		// The file is a slice of an original, and Number counts the slices before it.
		if e.Number == 0 || d.hash == nil {
			d.hash = sha256.New()
		}
		d.hash.Write(file)
	case "original":
		if d.hash != nil {
			node, d.hash = v.Original(e.Text, bundle.Digest(d.hash.Sum(nil))), nil
		}
	default:
		err = errors.New("the request is malformed")
	}
	if err != nil {
		return nil, err
	}
	return &Response{HTML: report.HTML(node), Excluded: d.excluded, Lost: d.lost}, nil
}

// recordsIn reads numbers with commas between them, and passes over what is no record's.
func recordsIn(c *bundle.Case, list string) (numbers []int) {
	for text := range strings.SplitSeq(list, ",") {
		if n, err := strconv.Atoi(text); err == nil && c.Record(n) != nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
