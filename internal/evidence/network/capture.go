package network

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"exhibit/internal/evidence"
)

type captureReader struct{}

// Selects marks the reader as [evidence.Selective], because payloads are in no record.
func (captureReader) Selects() {}

func (captureReader) Format() string { return "packet capture" }

const pcapngMagic = "\n\r\r\n"

var pcapMagics = []string{"\xd4\xc3\xb2\xa1", "\xa1\xb2\xc3\xd4", "\x4d\x3c\xb2\xa1", "\xa1\xb2\x3c\x4d"}

func (captureReader) Recognises(f *evidence.File) bool {
	head := string(evidence.Head(f.Bytes(), 12))
	return len(head) == 12 && (slices.Contains(pcapMagics, head[:4]) ||
		head[:4] == pcapngMagic && (head[8:] == "\x4d\x3c\x2b\x1a" || head[8:] == "\x1a\x2b\x3c\x4d"))
}

// openCapture returns the packets, and their link type unless each has its own.
func openCapture(f *evidence.File) (gopacket.PacketDataSource, layers.LinkType, error) {
	in := bufio.NewReaderSize(f.Bytes(), 64<<10)
	if string(evidence.Head(f.Bytes(), 4)) == pcapngMagic {
		r, err := pcapgo.NewNgReader(in, pcapgo.NgReaderOptions{WantMixedLinkType: true})
		return r, 0, err
	}
	r, err := pcapgo.NewReader(in)
	if err != nil {
		return nil, 0, err
	}
	r.SetSnaplen(1 << 20) // some writers state a length that they do not keep to
	return r, r.LinkType(), nil
}

// nextPacket turns the library's panics on a damaged block into an error, so that the flows so far are kept.
func nextPacket(source gopacket.PacketDataSource) (data []byte, info gopacket.CaptureInfo, err error) {
	defer func() {
		if recover() != nil {
			err = io.ErrUnexpectedEOF
		}
	}()
	if data, info, err = source.ReadPacketData(); errors.Is(err, io.EOF) && info.CaptureLength > 0 {
		err = io.ErrUnexpectedEOF // the packet's header is there, and its bytes are not
	}
	return data, info, err
}

func (captureReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	source, link, err := openCapture(f)
	if err != nil {
		return errors.New("its header is damaged or cut short")
	}
	flows, d := newFlowTable(out), newDecoder()
	for n := 1; ctx.Err() == nil; n++ {
		data, info, err := nextPacket(source)
		if errors.Is(err, io.EOF) {
			return flows.flush()
		} else if err != nil {
			return errors.Join(flows.flush(), fmt.Errorf("from packet %d on, it is cut short or damaged", n))
		}
		if len(info.AncillaryData) > 0 {
			link, _ = info.AncillaryData[0].(layers.LinkType)
		}
		p := packet{number: n, time: info.Timestamp}
		switch err := d.decode(data, link, &p); {
		case err != nil:
			out.Lose(p.position(), err)
		case !p.from.IsValid(): // such as ARP
			out.Skipped++
		default:
			if err := flows.add(&p); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// A packet is what the innermost IP header, and what follows it, say.
type packet struct {
	number int
	time   time.Time
	ends
	size    int
	payload []byte
	// tcp is nil for other protocols.
	tcp *layers.TCP
}

type ends struct {
	from, to netip.AddrPort
	protocol string
}

func (e ends) reversed() ends { return ends{e.to, e.from, e.protocol} }

func (p *packet) position() string { return fmt.Sprintf("packet %d", p.number) }

// A decoder goes no further than TCP and UDP, so hostile payloads meet few parsers.
type decoder struct {
	ip4     layers.IPv4
	ip6     layers.IPv6
	tcp     layers.TCP
	udp     layers.UDP
	parsers map[gopacket.LayerType]*gopacket.DecodingLayerParser
	found   []gopacket.LayerType
}

var firstLayers = map[layers.LinkType]gopacket.LayerType{
	layers.LinkTypeEthernet: layers.LayerTypeEthernet, layers.LinkTypeNull: layers.LayerTypeLoopback,
	layers.LinkTypeLoop: layers.LayerTypeLoopback, layers.LinkTypeLinuxSLL: layers.LayerTypeLinuxSLL,
	layers.LinkTypeLinuxSLL2: layers.LayerTypeLinuxSLL2, layers.LinkTypeRaw: layers.LayerTypeIPv4,
	layers.LinkTypeIPv4: layers.LayerTypeIPv4, layers.LinkTypeIPv6: layers.LayerTypeIPv6,
}

func newDecoder() *decoder {
	d := &decoder{parsers: map[gopacket.LayerType]*gopacket.DecodingLayerParser{}}
	for _, first := range firstLayers {
		d.parsers[first] = gopacket.NewDecodingLayerParser(first, &d.ip4, &d.ip6, &d.tcp, &d.udp,
			new(layers.Ethernet), new(layers.Dot1Q), new(layers.Loopback), new(layers.LinuxSLL), new(layers.LinuxSLL2), new(layers.GRE))
		d.parsers[first].IgnoreUnsupported = true
	}
	return d
}

func (d *decoder) decode(data []byte, link layers.LinkType, p *packet) error {
	first, known := firstLayers[link]
	if !known {
		return fmt.Errorf("its link type, %d, is not supported", link)
	}
	if link == layers.LinkTypeRaw && len(data) > 0 && data[0]>>4 == 6 {
		first = layers.LayerTypeIPv6
	}
	if d.parsers[first].DecodeLayers(data, &d.found) != nil {
		return errors.New("its headers are damaged or cut short")
	}
	var from, to []byte
	var fromPort, toPort uint16
	for _, layer := range d.found {
		switch layer {
		case layers.LayerTypeIPv4:
			from, to, p.size, p.protocol = d.ip4.SrcIP, d.ip4.DstIP, int(d.ip4.Length), protocolName(d.ip4.Protocol)
		case layers.LayerTypeIPv6:
			from, to, p.size, p.protocol = d.ip6.SrcIP, d.ip6.DstIP, int(d.ip6.Length)+40, protocolName(d.ip6.NextHeader)
		case layers.LayerTypeTCP:
			fromPort, toPort, p.payload, p.protocol, p.tcp = uint16(d.tcp.SrcPort), uint16(d.tcp.DstPort), d.tcp.Payload, "tcp", &d.tcp
		case layers.LayerTypeUDP:
			fromPort, toPort, p.payload, p.protocol = uint16(d.udp.SrcPort), uint16(d.udp.DstPort), d.udp.Payload, "udp"
		}
	}
	source, _ := netip.AddrFromSlice(from)
	destination, _ := netip.AddrFromSlice(to)
	p.from, p.to = netip.AddrPortFrom(source, fromPort), netip.AddrPortFrom(destination, toPort)
	return nil
}

func protocolName(p layers.IPProtocol) string {
	if p == layers.IPProtocolICMPv4 || p == layers.IPProtocolICMPv6 {
		return "icmp"
	}
	return strings.ToLower(p.String())
}
