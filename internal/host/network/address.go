package network

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Resolve reads a URL as a browser does. base may be empty if address is absolute.
func Resolve(base, address string) (*url.URL, error) {
	parsed, err := whatwg.ParseRef(base, address)
	if err != nil {
		parsed, err = whatwg.Parse(address) // a bad base does not matter to an absolute URL
	}
	if err == nil {
		parsed.SetPathname(unescaped.ReplaceAllStringFunc(parsed.Pathname(), escape))
		return url.Parse(parsed.Href(true))
	}
	if _, asRelative := whatwg.ParseRef("http://base/", address); asRelative == nil {
		return nil, fmt.Errorf("the relative URL %q needs an absolute base URL (--base-url)", address)
	}
	return nil, errors.New("the URL's host or port is not valid")
}

// unescaped matches what a browser leaves in a path and net/url does not take, and each proper escape.
var unescaped = regexp.MustCompile(`%[[:xdigit:]]{2}|[%|^]`)

func escape(match string) string {
	if len(match) > 1 {
		return match
	}
	return url.PathEscape(match)
}

// canonicalHost spells a host's name as Resolve does.
func canonicalHost(name string) string {
	if domain, wild := strings.CutPrefix(name, "*."); wild {
		return "*." + canonicalHost(domain)
	}
	if strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	if parsed, err := whatwg.Parse("http://" + name); err == nil && !strings.ContainsAny(name, `/\@?#`) {
		name = parsed.Hostname()
	}
	return strings.Trim(name, "[]")
}

// browserRedirects is a transport that puts the target of each redirect through Resolve.
type browserRedirects struct{ http.RoundTripper }

func (t browserRedirects) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil || response.Header.Get("Location") == "" {
		return response, err
	}
	if target, err := Resolve(request.URL.String(), response.Header.Get("Location")); err == nil {
		response.Header.Set("Location", target.String())
	}
	return response, nil
}
