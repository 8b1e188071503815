package corpus

import (
	"exhibit/bundle"
	"exhibit/verifier"
)

// retelling is an item of a story's parts.
func retelling(part int, value any) map[string]any {
	return map[string]any{"part": part, "value": value}
}

func (b *builder) addStories() {
	complete := sealed2(withAccount)
	whole := must(bundle.Open(complete))
	c := whole.Case
	public := withholding(complete, bundle.KindRecord, bundle.KindQuote, bundle.KindBody, bundle.KindIncident)
	name := retelling(breakIn(c)[0].Account.Quote.Number, map[string]string{"field": "AccountUpn", "value": "[account 1]"})
	title := retelling(c.Triage.Title.Text.Number, "A break-in at [host 1]")
	record := func(source int) map[string]any {
		return retelling(processRecord, map[string]any{"kind": "guide", "source": source, "position": "", "fields": [][2]string{{"FileName", "[name 1].exe"}}})
	}
	storyOf := func(parts ...map[string]any) gatewayNote {
		return gatewayNote{bundle.StoryKind, bundle.NamespaceStory, sealer(), map[string]any{"format": 1, "fingerprint": whole.Fingerprint, "parts": parts}}
	}
	story := storyOf(record(1), title, name)
	told := attach(public, story.addendum())

	b.unknown(verifier.CheckQuotes, "told", "A copy has its publisher's words for a record, the title and a quote that it withholds.", told, also(verifier.CheckStory, verifier.Unknown))
	b.passes("told-allowed", "The same, and the reader allows withheld parts. The story is excused, and does not pass.", told, allowWithheld, also(verifier.CheckStory, verifier.Unknown))
	b.passes("masked-record", "A story fills in a masked record. Its source is not read, since the head gives that.",
		attach(masking(complete, processRecord, hide(fileNameField)).pack(), storyOf(record(9)).addendum()), allowWithheld, also(verifier.CheckStory, verifier.Unknown))
	b.unknown(verifier.CheckStory, "by-a-stranger", "Somebody added a story under a key that the reader does not trust. It is not excused.",
		attach(public, story.by(Key("stranger")).addendum()), allowWithheld)
	b.unknown(verifier.CheckAddenda, "newer", "A story is in a newer format.", attach(public, story.with("format", 2).addendum()), allowWithheld)

	fails := func(name, about string, data []byte, stories ...gatewayNote) {
		var list []bundle.Addendum
		for _, s := range stories {
			list = append(list, s.addendum())
		}
		b.fails(verifier.CheckStory, name, about, attach(data, list...), allowWithheld)
	}
	b.fails(verifier.CheckStory, "changed", "A word was changed after the publisher signed.", Unpack(told).edited("addendum-1.json", replacing("[host 1]", "[host 2]")).pack(), allowWithheld)
	asPage := story
	asPage.namespace = bundle.NamespacePage
	fails("other-namespace", "It is signed as a page.", public, asPage)
	fails("other-revision", "It was signed for another revision.", public, story.with("fingerprint", bundle.Sum([]byte("another"))))
	fails("two", "A copy has two stories, so two readers could be shown different ones.", public, story, storyOf(title))
	fails("empty", "It retells nothing.", public, storyOf())
	fails("in-a-complete-copy", "It is attached to a copy that withholds nothing, and so could pass.", complete, story)
	fails("shown-part", "It gives other words for a statement that the copy shows.", public, storyOf(retelling(c.Findings()[0].Statement.Number, "Nothing happened.")))
	fails("incident", "It retells a kind of part that no story may.", public, storyOf(retelling(c.Intake.Incident.Number, "22/154")))
	fails("no-such-part", "It retells a part that the case does not have.", public, storyOf(retelling(whole.Manifest.Parts+1, "More.")))
	fails("part-twice", "It retells a part twice.", public, storyOf(title, title))
	fails("wrong-type", "It has a text where the part is a quote.", public, storyOf(retelling(breakIn(c)[0].Account.Quote.Number, "[account 1]")))
	fails("no-such-source", "A retold record names a source that is not there.", public, storyOf(record(9)))
	fails("own-label", "It has a label of its own.", public, story.with("label", "FalsePositive"))
}
