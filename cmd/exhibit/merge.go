package main

import (
	"github.com/spf13/cobra"
)

func mergeCommand() *cobra.Command {
	var key string
	c := &cobra.Command{
		Use:   "merge SITE|BUNDLE [COPY...]",
		Short: "Take in the reviews, anchors and timestamps that other copies have",
		Long: `Merge adds what each COPY has to the same revision in a site or a bundle, and takes
nothing away. In a site it also writes again any page that lags behind its bundle.
It leaves out an anchor in a deployment that the revision does not name already:
"exhibit anchor" recovers one that is yours.`,
		Example: "  exhibit merge site returned/*.zip",
		Args:    needs("a SITE or BUNDLE", 1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			target, err := openTarget(c.Context(), args[0], "", key)
			if err != nil {
				return err
			}
			defer target.Close()
			change, err := target.Merge(args[1:], note)
			if err != nil {
				return err
			}
			changed, err := target.Apply(c.Context(), change, nil)
			if err != nil {
				return err
			}
			var t teller
			t.tellSaved(changed)
			if t.tellLag(changed, target); changed == 0 {
				say("No bundle had anything to take in.")
			}
			return nil
		},
	}
	addKeyFlag(c, &key)
	return c
}
