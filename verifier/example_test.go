package verifier_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"exhibit/verifier"
	"exhibit/verifier/trust"
)

// The bundle is unchanged and its sealer is trusted, but the sealer invented a quote.
func ExampleVerify() {
	keys, err := os.ReadFile("../testdata/corpus/reader/sealer.pub")
	if err != nil {
		log.Fatal(err)
	}
	signers, err := trust.Parse(keys, time.UTC)
	if err != nil {
		log.Fatal(err)
	}
	file, err := os.ReadFile("../testdata/corpus/vectors/dishonest-sealer-invented-quote.zip")
	if err != nil {
		log.Fatal(err)
	}

	report := verifier.Verify(file, verifier.Options{Trust: signers, Now: time.Now()})

	for _, question := range verifier.Questions {
		answer, _ := report.Answer(question)
		fmt.Println(question.Title, answer)
	}
	fmt.Printf("%s: %s\n", report.Result, report.Check(verifier.CheckQuotes).Detail)
	// Output:
	// Unchanged? pass
	// Does it follow? fail
	// Who? pass
	// When? unknown
	// Complete? pass
	// fail: A quote of finding 2 is sealed as found, but is not in record 4 as quoted.
}
