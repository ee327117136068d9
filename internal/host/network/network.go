// Package network says which hosts a guest may reach, and fetches URLs for it from those and no others.
package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// ErrDenied is the cause of a request, or a redirect, to a host that the Policy does not allow.
var ErrDenied = errors.New("the network is closed to this host")

const maxRedirects = 10

// Policy says where a guest may connect. The zero Policy allows nothing.
type Policy struct {
	// Allow lists hosts as "name" (any port), "name:port", "*.domain" (its subdomains) or "*".
	Allow []string
	// BaseURL is what relative URLs resolve against. It allows nothing by itself.
	BaseURL string
	// Client makes the requests. The default is http.DefaultClient.
	Client *http.Client
}

// Do sends a GET request. As with http.Client.Do, the caller checks the status and closes the body.
func (p Policy) Do(ctx context.Context, address string, header http.Header) (*http.Response, error) {
	target, err := Resolve(p.BaseURL, address)
	if err != nil {
		return nil, err
	}
	if err := p.check(target); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header.Clone()
	}
	client := *cmp.Or(p.Client, http.DefaultClient)
	client.Transport = browserRedirects{cmp.Or(client.Transport, http.DefaultTransport)}
	embedders := client.CheckRedirect
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if embedders != nil {
			if err := embedders(next, via); err != nil {
				return err
			}
		}
		if len(via) > maxRedirects {
			return fmt.Errorf("more than %d redirects", maxRedirects)
		}
		next.Header.Del("Referer") // the first URL may hold a token
		return p.check(next.URL)
	}
	return client.Do(request)
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func (p Policy) check(target *url.URL) error {
	defaultPort, ok := defaultPorts[target.Scheme]
	if !ok || target.Hostname() == "" {
		return fmt.Errorf("%q is not an http or https URL", target.Redacted())
	}
	return p.match(strings.ToLower(target.Hostname()), cmp.Or(target.Port(), defaultPort), target.Host)
}

// CheckHost returns why a socket may not reach a port of a host, given as an address or as a name in lower case.
func (p Policy) CheckHost(name string, port uint16) error {
	number := strconv.Itoa(int(port))
	return p.match(name, number, net.JoinHostPort(name, number))
}

// CheckName returns why a name in lower case may not be looked up: none of its ports is allowed.
func (p Policy) CheckName(name string) error { return p.match(name, "", name) }

// match takes an empty port for any. The error calls the host shown.
func (p Policy) match(name, port, shown string) error {
	for _, entry := range p.Allow {
		allowed := parseEntry(entry)
		pattern := canonicalHost(allowed.Hostname())
		matches := pattern == name || pattern == "*" || strings.HasPrefix(pattern, "*.") && strings.HasSuffix(name, pattern[1:])
		if matches && (port == "" || cmp.Or(allowed.Port(), port) == port) {
			return nil
		}
	}
	if slices.ContainsFunc(p.Allow, func(entry string) bool { return strings.ContainsAny(entry, "/,") }) {
		return fmt.Errorf("%w: %q (each --allow-net takes one HOST or HOST:PORT, without a scheme or a path)", ErrDenied, shown)
	}
	if i := slices.IndexFunc(p.Allow, misplacesPort); i >= 0 {
		return fmt.Errorf("%w: %q (--allow-net takes HOST or HOST:PORT, with a port up to 65535, not %q)", ErrDenied, shown, p.Allow[i])
	}
	return fmt.Errorf("%w: %q (--allow-net opens it)", ErrDenied, shown)
}

func parseEntry(entry string) url.URL {
	entry = strings.ToLower(strings.TrimSpace(entry))
	if strings.Count(entry, ":") > 1 && !strings.HasPrefix(entry, "[") {
		entry = "[" + entry + "]" // a bare IPv6 address has no port
	}
	return url.URL{Host: entry}
}

// misplacesPort reports whether an entry is a port alone, or has one that is no number of a port.
func misplacesPort(entry string) bool {
	isPort := func(text string) bool {
		_, err := strconv.ParseUint(text, 10, 16)
		return err == nil
	}
	allowed := parseEntry(entry)
	host, port, err := net.SplitHostPort(allowed.Host)
	return isPort(allowed.Host) || err == nil && (host == "" || !isPort(port))
}
