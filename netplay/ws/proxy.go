package ws

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/realclientip/realclientip-go"

	"github.com/racekit-go/racekit/internal/ration"
)

// privateRanges are where a studio's own proxies are: loopback, private networks, shared address space and link-local.
var privateRanges = []string{"127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16", "::1/128", "fc00::/7", "fe80::/10"}

// forwarded finds the client in a proxy's headers. Each proxy appends to X-Forwarded-For, and the client may have
// written its start, so the last public address counts. If none is public, the client is on the private network too.
var forwarded = sync.OnceValue(func() realclientip.Strategy {
	private, _ := realclientip.AddressesAndRangesToIPNets(privateRanges...) // which are well formed
	return realclientip.NewChainStrategy(
		realclientip.Must(realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", private)),
		realclientip.Must(realclientip.NewRightmostTrustedCountStrategy("X-Forwarded-For", 1)),
		realclientip.Must(realclientip.NewSingleIPHeaderStrategy("X-Real-IP")),
	)
})

func isPrivate(ip netip.Addr) bool {
	for _, network := range privateRanges {
		if netip.MustParsePrefix(network).Contains(ip) {
			return true
		}
	}
	return false
}

func addressOf(r *http.Request) string {
	remote, err := netip.ParseAddrPort(r.RemoteAddr)
	ip := remote.Addr().Unmap().WithZone("")
	if err != nil || isPrivate(ip) { // a Unix socket has no address, and is as private
		if client, err := netip.ParseAddr(forwarded().ClientIP(r.Header, "")); err == nil {
			ip = client.Unmap().WithZone("")
		}
	}
	switch {
	case !ip.IsValid():
		return r.RemoteAddr
	case ip.Is4():
		return ip.String()
	}
	return netip.PrefixFrom(ip, 64).Masked().String()
}

// refusals rations the log of refused connections, which anybody can cause.
var refusals struct {
	sync.Mutex
	paid time.Time
}

func mayLogRefusal() bool {
	refusals.Lock()
	defer refusals.Unlock()
	debt, wait := ration.Charge(time.Until(refusals.paid), time.Minute/10, time.Minute)
	if wait == 0 {
		refusals.paid = time.Now().Add(debt)
	}
	return wait == 0
}

func (h Handler) logRefusal(r *http.Request, cause error) {
	if !mayLogRefusal() {
		return
	}
	advice := "this is no WebSocket handshake; a proxy must speak HTTP/1.1, and pass on the Upgrade and Connection headers"
	if r.Header.Get("Upgrade") != "" && r.Header.Get("Origin") != "" {
		advice = "if the page is from this server, have the proxy pass on the Host header; if not, list its site in Origins"
	}
	const longest = 300 // as the cause quotes the request
	text := cause.Error()
	cmp.Or(h.Logger, slog.Default()).Warn("WebSocket refused", "address", h.Address(r), "cause", text[:min(len(text), longest)], "advice", advice)
}
