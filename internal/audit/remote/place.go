package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/endpoint"
	"exhibit/verifier"
)

// IsURL reports whether an argument is an address and not a path.
func IsURL(text string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(text), "://")
	return found && (scheme == "http" || scheme == "https")
}

// Name returns an address without the password or query that it may have.
func Name(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "(an address that cannot be read)"
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// A Place is what stands at an address: a site, or else one file.
type Place struct {
	IsSite bool
	// File is the content at the address, unless that is a site. FileName ends in .html if a browser would take it for a page.
	File     []byte
	FileName string

	host *host
	// base is what names are relative to. Its password and query go with every request.
	base *url.URL
	// front is what a visitor to a site's address gets, unless frontErr says why that is nothing, or is not the index.
	front    *response
	frontErr error
	// log is the site's log as it was when the site was opened.
	log []byte
}

// Open looks at an address. One that ends in a slash or names an index must be a site,
// so that a host cannot pass by showing one good page in the place of a thousand.
func Open(ctx context.Context, address string, limit int64) (*Place, error) {
	e, err := endpoint.Parse(address)
	if err != nil {
		return nil, err
	}
	given, _ := url.Parse(e.URL()) // it has just been parsed
	if given.Fragment = ""; given.Path == "" {
		given.Path = "/"
	}
	p := &Place{host: &host{Endpoint: e, limit: limit}}
	landed := given
	if p.front, p.frontErr = p.page(ctx, given); p.frontErr == nil {
		landed = p.front.at
	} else if _, refused := errors.AsType[refusal](p.frontErr); !refused {
		return nil, p.frontErr
	}
	isFolder := strings.HasSuffix(given.Path, "/") || isIndexName(given) || landed.Path == given.Path+"/" && path.Ext(given.Path) == ""
	if folder, ok := folderOf(given); ok && (isFolder || !p.holdsCase()) {
		p.base = within(given, landed, folder)
		if landed.Path != given.Path && !sameFile(landed, p.at(bundle.IndexPath)) {
			p.frontErr = errors.New("the host redirects to another page, which is followed only if you name it")
		}
		if p.IsSite, err = p.hasSite(ctx); p.IsSite || err != nil && p.frontErr == nil {
			return p, err
		}
	}
	switch {
	case p.frontErr != nil:
		return nil, p.frontErr
	case isFolder:
		return nil, errors.New("no site was found at that address")
	case isSignedIndex(p.front.data):
		return nil, errors.New("the host shows a site's index there, as some do for a file that they lack")
	}
	p.base, p.File, p.FileName = within(given, landed, landed.Path), p.front.data, path.Base(landed.Path)
	if p.front.markup && !verifier.OpensAsPage(p.FileName) {
		p.FileName += ".html"
	}
	return p, nil
}

// within returns a path at the given host, with its password and query, and with any upgrade to HTTPS.
func within(given, landed *url.URL, path string) *url.URL {
	return &url.URL{Scheme: landed.Scheme, User: given.User, Host: given.Host, Path: path, RawQuery: given.RawQuery}
}

func isIndexName(u *url.URL) bool {
	_, name := path.Split(strings.ToLower(u.Path))
	return name == "index" || name == "index.html" || name == "index.htm"
}

// folderOf returns where the site would be, if the address can be that of a site. No redirect has a say in it, or a
// host could pass by leading to some other site, and serve anything under the address that was asked about.
func folderOf(u *url.URL) (string, bool) {
	folder, name := path.Split(u.Path)
	if name == "" || isIndexName(u) {
		return folder, true
	}
	ext := path.Ext(name)
	return u.Path + "/", ext != ".html" && ext != ".zip"
}

func isSignedIndex(page []byte) bool {
	e, _, err := bundle.OpenPage(page)
	return err == nil && e.Log != nil
}

func isZIP(data []byte) bool { return bytes.HasPrefix(data, []byte("PK")) }

func (p *Place) holdsCase() bool {
	return p.front != nil && (isZIP(p.front.data) || bundle.IsPage(p.front.data) && !verifier.IsIndex(p.front.data))
}

// hasSite reports whether there is a site at p.base. Like [verifier.IsSite], it accepts one that has lost its log or its index.
func (p *Place) hasSite(ctx context.Context) (bool, error) {
	log, err := p.file(ctx, bundle.LogPath)
	switch p.log = log; {
	case verifier.IsLog(log):
		return true, nil
	case err == nil && p.front != nil && bytes.Equal(log, p.front.data):
		return false, nil // the host has one page for every address that it does not know
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return false, fmt.Errorf("%s: %w", bundle.LogPath, err)
	}
	index, _ := p.file(ctx, bundle.IndexPath)
	return verifier.IsIndex(index), nil
}

// LogChanged reports whether the host now has another log than when the site was opened.
func (p *Place) LogChanged(ctx context.Context) bool {
	log, err := p.file(ctx, bundle.LogPath)
	return err == nil && !bytes.Equal(log, p.log)
}

// Read returns a file of the site, or one beside the page, as [verifier.Files] asks.
func (p *Place) Read(ctx context.Context, name string) ([]byte, error) {
	data, err := p.file(ctx, name)
	if err != nil || name != bundle.IndexPath || !p.IsSite {
		return data, err
	}
	// Visitors see what is at the site's own address, so that must be the index too.
	switch {
	case errors.Is(p.frontErr, fs.ErrNotExist):
		return data, nil
	case p.frontErr != nil:
		return nil, fmt.Errorf("at the site's own address, %w", p.frontErr)
	case bytes.Equal(p.front.data, data):
		return data, nil
	}
	// If either is not as it was signed, the verifier gets that one, and fails it.
	for _, page := range [][]byte{p.front.data, data} {
		if _, _, err := bundle.OpenPage(page); err != nil {
			return page, nil
		}
	}
	return nil, fmt.Errorf("the host has one page at the site's own address, and another at %s", name)
}

func (p *Place) at(name string) *url.URL {
	return p.base.ResolveReference(&url.URL{Path: name, RawQuery: p.base.RawQuery})
}

func (p *Place) file(ctx context.Context, name string) ([]byte, error) {
	u := p.at(name)
	r, err := p.page(ctx, u)
	switch {
	case err != nil:
		return nil, err
	case !sameFile(u, r.at):
		// The other file may be a login form. And a redirected page's links would lead to files that were not checked.
		return nil, errors.New("the host redirects to another file")
	case r.markup && isZIP(r.data):
		return nil, errors.New("the host serves a bundle as a page, which a browser would run")
	}
	return r.data, nil
}

// page allows for hosts that serve a page only without its ".html".
func (p *Place) page(ctx context.Context, u *url.URL) (*response, error) {
	r, err := p.host.get(ctx, u)
	if short := shortened(u.Path); errors.Is(err, fs.ErrNotExist) && short != u.Path {
		return p.host.get(ctx, within(u, u, short))
	}
	return r, err
}

// shortened returns a page's path as such a host has it.
func shortened(name string) string {
	name = strings.TrimSuffix(name, ".html")
	if folder, ok := strings.CutSuffix(name, "/index"); ok {
		return folder + "/"
	}
	return name
}

func sameFile(a, b *url.URL) bool { return shortened(a.Path) == shortened(b.Path) }

// Name returns the address of a file of the site, for a report.
func (p *Place) Name(name string) string { return Name(p.at(name).String()) }
