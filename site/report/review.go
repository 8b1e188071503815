package report

import (
	"slices"
	"strconv"

	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier"
)

// reviews returns those in the copy. Before there is a report, none is marked as trusted.
func (v View) reviews() (list []verifier.Review) {
	if v.Report != nil {
		return v.Report.Reviews
	}
	for _, r := range v.Bundle.Reviews() {
		list = append(list, verifier.Review{HumanReview: r})
	}
	return list
}

// reviewText puts the standing of the key first, since the name is only the signer's word.
func reviewText(r verifier.Review) string {
	verdict, key := "Rejected", "a key that is not known to be a reviewer’s"
	if r.Approves {
		verdict = "Approved"
	}
	if r.Trusted {
		key = "a key that you trust to review"
	} else if r.Blocks {
		key = "the key of a reviewer whom you have retired"
	}
	if len(r.Disputes) > 0 {
		verdict += ", disputing finding " + join(r.Disputes, ", ", strconv.Itoa) + ","
	}
	return verdict + " with " + key + ", in the name of “" + prose(r.Name) + "”."
}

// reviewSummary is for a case that no review rejects. A rejection has a notice instead.
func (v View) reviewSummary(reviews []verifier.Review, gate *bundle.Gate) g.Node {
	if len(reviews) == 0 {
		return g.Text("No human, in this copy. " + v.routeText(gate))
	}
	at := slices.IndexFunc(reviews, func(r verifier.Review) bool { return r.Trusted })
	return g.Group{g.Text(reviewText(reviews[max(at, 0)]) + " "), g.If(len(reviews) > 1, link("#reviews", "See all "+display.Count(len(reviews), "review")+"."))}
}

func (v View) reviewSection(reviews []verifier.Review) g.Node {
	return g.If(len(reviews) > 0, section("reviews", "Human review",
		quiet("A review is added after sealing, and changes nothing that the agents wrote. These are in this copy; others may exist."),
		g.If(v.judgement().HoldsRejection(), Banner("Rejected.", "The contract holds a rejection of this revision, so no approval stands.")),
		g.Map(reviews, func(r verifier.Review) g.Node {
			return g.Group{h.H3(g.Text(reviewText(r))), h.Dl(
				g.If(r.Comment.Withheld || r.Comment.Value != "", term("Comment", g.Map(commentLines(r), func(line string) g.Node { return h.Div(g.Text(line)) }))),
				term("Key", evidence(ssh.FingerprintSHA256(r.Signer))),
				term("Signed", g.Text(timeText(r.Time)+" by the reviewer’s own clock")),
				term("Digest", evidence(r.Digest.String())),
			)}
		}),
	))
}

func commentLines(r verifier.Review) []string {
	if r.Comment.Withheld {
		return []string{withheld}
	}
	return linesOf(r.Comment.Value)
}

func isDisputed(reviews []verifier.Review, finding int) bool {
	return slices.ContainsFunc(reviews, func(r verifier.Review) bool { return slices.Contains(r.Disputes, finding) })
}

func (v View) printReviews(p *printer) {
	for _, r := range v.reviews() {
		p.line("")
		p.line("Review: %s", reviewText(r))
		for _, line := range commentLines(r) {
			p.line("  | %s", line)
		}
	}
}
