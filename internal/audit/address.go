package audit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/audit/remote"
	"exhibit/verifier"
)

// address checks what is at a URL. A host has no lock to wait for, so a site that
// does not pass while its log changes is taken to be mid-deployment, and is
// checked once more.
func (a *audit) address(ctx context.Context, address string) error {
	for again := true; ; again = false {
		p, err := remote.Open(ctx, address, cmp.Or(a.MaxDownload, remote.DefaultLimit))
		if err == nil && !p.IsSite && a.wantsSites() {
			err = errNoSite
		}
		if err != nil {
			a.unreadable(remote.Name(address), err)
			return nil
		}
		read := func(name string) ([]byte, error) { return p.Read(ctx, name) }
		if !p.IsSite {
			a.checkLater(remote.Name(address), func() ([]byte, error) { return p.File, nil }, func() (*verifier.Report, error) {
				var assets verifier.Digests
				r, err := a.engine.File(ctx, p.FileName, p.File, func(name string) (bundle.Digest, error) { return assets.Of(name, read) })
				if err == nil {
					checkName(r, path.Base(remote.Name(address)))
				}
				return r, err
			})
			return nil
		}
		r, err := a.checkSite(ctx, verifier.Files{Read: read}, remote.AtOnce)
		if err != nil {
			return err
		}
		if again && r.Result != verifier.Pass && p.LogChanged(ctx) {
			continue
		}
		a.addSite(remote.Name(address), r, verifier.Files{Read: read}, p.Name)
		return nil
	}
}

// caseName matches a site's name for a case or for one revision, whatever ending a host gives it.
var caseName = regexp.MustCompile(`^([0-9a-f]{32})(?:\.r([0-9]+))?(?:\.|$)`)

// checkName fails a file whose address names one case, and which holds another. With no log at hand, only the name can
// show that the host swapped them.
func checkName(r *verifier.Report, name string) {
	asked := caseName.FindStringSubmatch(strings.ToLower(name))
	if asked == nil || r.Sealed == nil || asked[1] == r.Sealed.Case.String() && (asked[2] == "" || asked[2] == strconv.Itoa(r.Sealed.Revision)) {
		return
	}
	r.Result, r.Checks = verifier.Fail, append(r.Checks, verifier.Check{
		ID: verifier.CheckLogged, Result: verifier.Fail, Required: true,
		Detail: fmt.Sprintf("The address names %s, and the host gave revision %d of case %s.", strings.TrimSuffix(asked[0], "."), r.Sealed.Revision, r.Sealed.Case),
	})
}
