package worker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/internal/base/endpoint"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/verifier/derive"
	"exhibit/verifier/timestamp"
	"exhibit/verifier/trust"
)

// defaultMiB keeps a check within the 128 MB that Cloudflare gives a Worker.
const defaultMiB = 8

type settings struct {
	options   verifier.Options
	limit     int
	contract  chain.Address
	endpoints []endpoint.Endpoint

	relay    *chain.Relay
	provider endpoint.Endpoint
}

func readSettings(getenv func(string) string) (*settings, error) {
	s := &settings{limit: defaultMiB << 20}
	o := &s.options
	for _, setting := range []struct {
		name string
		take func(value string) error
	}{
		{"EXHIBIT_TRUST", func(v string) (err error) { o.Trust, err = trust.Parse([]byte(v), time.UTC); return err }},
		{"EXHIBIT_TSA_ROOT", func(v string) (err error) { o.Authorities, err = timestamp.ParseRoots([]byte(v)); return err }},
		{"EXHIBIT_ALLOW_WITHHELD", func(v string) (err error) { o.AllowWithheld, err = strconv.ParseBool(v); return err }},
		{"EXHIBIT_POLICY", s.takePolicy},
		{"EXHIBIT_REQUIRE", s.takeRequire},
		{"EXHIBIT_MAX_MIB", s.takeLimit},
		{"EXHIBIT_CONTRACT", func(v string) error { return s.contract.UnmarshalText([]byte(v)) }},
		{"EXHIBIT_RPC", s.takeEndpoints},
		{"EXHIBIT_RELAY", s.takeProvider},
	} {
		if value := strings.TrimSpace(getenv(setting.name)); value != "" {
			if err := setting.take(value); err != nil {
				return nil, fmt.Errorf("%s: %w", setting.name, err)
			}
		}
	}
	if o.Trust == nil && s.relay == nil {
		return nil, errors.New("set EXHIBIT_TRUST, EXHIBIT_RELAY or both")
	}
	return s, nil
}

func (s *settings) takePolicy(text string) error {
	p, err := verifier.ReadPolicy([]byte(text))
	s.options.Policies = []*derive.Policy{p}
	return err
}

func (s *settings) takeRequire(list string) error {
	s.options.Require = strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, id := range s.options.Require {
		if !slices.ContainsFunc(verifier.Questions, func(q verifier.Question) bool { return slices.Contains(q.Checks, id) }) {
			return fmt.Errorf("%q is not a check", id)
		}
	}
	return nil
}

func (s *settings) takeLimit(text string) error {
	mib, err := strconv.Atoi(text)
	if err != nil || mib < 1 || mib > 1024 {
		return errors.New("it is not a number from 1 to 1024")
	}
	s.limit = mib << 20
	return nil
}

func (s *settings) takeEndpoints(list string) error {
	for _, text := range endpoint.Expand(strings.Fields(list)...) {
		e, err := s.parseEndpoint(text)
		if err != nil {
			return err
		}
		s.endpoints = append(s.endpoints, e)
	}
	return nil
}

func (s *settings) takeProvider(text string) (err error) {
	s.relay = chain.NewRelay(s.contract)
	s.provider, err = s.parseEndpoint(text)
	return err
}

// parseEndpoint wants the contract named, or a stranger could spend the operator's key on any.
func (s *settings) parseEndpoint(text string) (endpoint.Endpoint, error) {
	e, err := endpoint.Parse(text)
	if s.contract == (chain.Address{}) {
		err = cmp.Or(err, errors.New("it needs EXHIBIT_CONTRACT"))
	}
	return e, err
}
