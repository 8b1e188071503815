package corpus

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/verifier"
)

// The record that these vectors mask, and two of its six fields. A finding quotes the command.
const (
	processRecord = 4
	fileNameField = 5
	commandField  = 6
)

func (b *builder) addMasked() {
	b.addHonestMasks()
	b.addForgedMasks()
	b.addMaskedLies()
}

func (b *builder) addHonestMasks() {
	told := sealed2(withAccount)
	unquoted, quoted := masking(told, processRecord, hide(0), hide(fileNameField)).pack(), masking(told, processRecord, hide(commandField)).pack()
	b.unknown(verifier.CheckAbsence, "value", "A position and a value that nobody quotes are masked. The quotes and the episodes still check.",
		unquoted, also(verifier.CheckQuotes, verifier.Pass), also(verifier.CheckEpisodes, verifier.Pass), also(verifier.CheckClusters, verifier.Unknown))
	b.passes("value-allowed", "The same, and the reader allows withheld parts.", unquoted, allowWithheld)
	b.unknown(verifier.CheckQuotes, "quoted-value", "A value that a finding quotes is masked.", quoted, also(verifier.CheckEpisodes, verifier.Unknown))
	b.passes("quoted-value-allowed", "The same, and the reader allows withheld parts.", quoted, allowWithheld)
	b.passes("last-record", "A record that only a step's last names is masked.", masking(told, 6, hide(1)).pack(), allowWithheld)
	odd := sealed2(func(c *bundle.Case) {
		r := &c.Record(processRecord).Value
		r.Fields = append(r.Fields, bundle.Field{Name: "LogonGuid"}, bundle.Field{Name: "r\xe9", Value: "\xff"}, bundle.Field{Name: "CommandLine", Value: "a second"})
	}, untimed(processRecord))
	b.passes("repeated-name", "A quote holds in the shown one of two fields with its name. The record has no time, an empty value and bytes that are not UTF-8.",
		masking(odd, processRecord, hide(commandField+3)).pack(), allowWithheld, also(verifier.CheckQuotes, verifier.Pass))
}

// These are what someone without the key can do to a record that is in pieces.
func (b *builder) addForgedMasks() {
	told := sealed2(withAccount)
	fails := func(name, about string, m Members) {
		b.fails(verifier.CheckParts, name, about, m.pack(), allowWithheld)
	}
	forged := func(name, about string, change mask) {
		fails(name, about, masking(told, processRecord, hide(fileNameField), change))
	}
	planted := jsontext.Value(`"mimikatz.exe"`)
	forged("changed-value", "A shown value was changed.", func(m *maskedLine) { m.Pieces[2].Text = planted })
	forged("emptied-value", "A shown value was taken out, so that it reads as empty.", func(m *maskedLine) { m.Pieces[2].Text = nil })
	forged("text-beside-digest", "A masked piece has its true digest, and a text that nothing holds to it.",
		func(m *maskedLine) { m.Pieces[fileNameField].Text = planted })
	forged("salt-beside-digest", "A piece has its true digest, and a salt and a text as if it were shown.",
		func(m *maskedLine) { m.Pieces[fileNameField].Salt, m.Pieces[fileNameField].Text = m.Salt, planted })
	forged("swapped-values", "Two values have changed places, each with its salt.", func(m *maskedLine) { slices.Reverse(m.Pieces[1:3]) })
	forged("swapped-fields", "Two fields have changed places, names and all.", func(m *maskedLine) {
		slices.Reverse(m.Pieces[1:3])
		slices.Reverse(m.Head.Fields[:2])
	})
	forged("renamed-field", "The masked field has another name.", func(m *maskedLine) { m.Head.Fields[fileNameField-1][0] = planted })
	forged("value-in-head", "The head gives the masked field a value.", func(m *maskedLine) { m.Head.Fields[fileNameField-1][1] = planted })
	forged("dropped-field", "The last field is gone, name and all.", func(m *maskedLine) {
		m.Pieces, m.Head.Fields = m.Pieces[:commandField], m.Head.Fields[:commandField-1]
	})
	forged("changed-time", "The head has another time.", func(m *maskedLine) { m.Head.Time = jsontext.Value(`"2026-05-04T09:20:00Z"`) })
	forged("time-in-a-zone", "The head has the same instant, in another zone.",
		func(m *maskedLine) { m.Head.Time = jsontext.Value(`"2026-05-04T11:21:30+02:00"`) })
	forged("other-record", "The line is that of another record, masked as it should be.", func(m *maskedLine) {
		files := Unpack(told)
		*m = *inPieces(linesOf(files[partsName])[0], saltOfPart(files, 1))
		hide(1)(m)
	})
	fails("nothing-masked", "A record is in pieces, and every piece is shown.", masking(told, processRecord))
	partial := Unpack(withholding(told, bundle.KindNote))
	lineIn := func(m Members) string { return string(linesOf(m[partsName])[processRecord-1]) }
	fails("with-its-salt", "The copy gives the masked record's own salt, with which a guess can be tested.",
		partial.edited(partsName, replacing(lineIn(partial), lineIn(masking(told, processRecord, hide(fileNameField))))))

	// The line of a whole record is not hashed, so nothing but its pieces may be in it.
	whole := func(name, about, from, to string) { fails(name, about, partial.edited(partsName, replacing(from, to))) }
	whole("whole-extra-key", "A named record that is shown whole has one more key.", `"position":"line 5"`, `"note":"Confessed.","position":"line 5"`)
	whole("whole-escaped", "A named record that is shown whole spells a letter as an escape.", `"powershell.exe"`, `"\u0070owershell.exe"`)
	whole("whole-time-in-a-zone", "A named record that is shown whole has the same instant, in another zone.", "T09:21:30Z", "T11:21:30+02:00")
	whole("whole-third-item", "A field of a named record that is shown whole has a third item.", `"powershell.exe"]`, `"powershell.exe","planted"]`)
}

// These are a sealer's lies, which a mask must not hide.
func (b *builder) addMaskedLies() {
	fails := func(check, name, about string, m Members) { b.fails(check, name, about, m.pack(), allowWithheld) }
	masked := func(data []byte) Members { return masking(data, processRecord, hide(0)) }
	fails(verifier.CheckQuotes, "invented-quote", "An invented quote is of a field that the masked record shows.", masked(vouching2(withQuote(inventedQuote()))))
	fails(verifier.CheckQuotes, "invented-field", "An invented quote is of a field that the masked record's head does not list.",
		masking(vouching2(withQuote(cite(processRecord, "Url", address))), processRecord, hide(commandField)))
	fails(verifier.CheckEpisodes, "out-of-order", "The steps are out of order, by the time in a masked record's head.", masked(sealed2(withAccount, swapSteps)))
	fails(verifier.CheckGate, "invented-history", "A history opens the gate, though the head of a masked record shows that it is a host's event.",
		masked(sealed2(passable, func(c *bundle.Case) { c.Record(processRecord).Value.Kind = "windows-event" })))

	resealed := func(f forgery, edits ...edit) []byte { return f.reseal(Unpack(sealed2(edits...))).pack() }
	fails(verifier.CheckFormat, "miscounted", "Counting a masked record, more name a source than it kept.",
		masked(resealed(inStep(intakeStep, `"kept":4`, `"kept":3`, `"kept":2,"read":2`, `"kept":3,"read":3`), withTwoSources)))
	fails(verifier.CheckFormat, "no-such-source", "The head of a masked record names a source that is not there.",
		masked(resealed(inPart(`"line 5","source":1`, `"line 5","source":2`))))
	fails(verifier.CheckParts, "not-named", "The sealer committed in pieces to a record that the ledger does not name, and the copy masks it.",
		masking(resealed(forgery{inPieces: func(named map[int]bool) { named[6] = true }}), 6, hide(1)))
	b.fails(verifier.CheckParts, "named-but-whole", "The sealer committed to a quoted record as a whole, so that it could never be masked.",
		resealed(forgery{inPieces: func(named map[int]bool) { delete(named, processRecord) }}))
}
