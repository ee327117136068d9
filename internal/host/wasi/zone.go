package wasi

import (
	"encoding/binary"
	"strings"
	"sync/atomic"
	"time"
	_ "time/tzdata" // not every host has a zone database

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

// abbreviationSize is the room for a name such as "CEST", with its NUL.
const abbreviationSize = 16

// timeZone takes a value of TZ and a time in seconds since 1970. It stores the zone's seconds east of
// UTC at that time, whether it is summer time, and its abbreviation.
func (*Service) timeZone(c *host.Call) errno {
	tz, errno := pathArgument(c, 0)
	if errno != vfs.OK {
		return errno
	}
	local := time.Unix(int64(c.Stack[2]), 0).In(zoneOf(tz))
	abbreviation, offset := local.Zone()
	out := [8 + abbreviationSize]byte{4: when(local.IsDST(), byte(1))}
	le.PutUint32(out[:], uint32(offset))
	copy(out[8:len(out)-1], abbreviation)
	return put(c, c.U32(3), out[:])
}

type zone struct {
	tz       string
	location *time.Location
}

// recentZones spares reading a zone's file for every conversion. Their slots go by the length of the name.
var recentZones [32]atomic.Pointer[zone]

func zoneOf(tz string) *time.Location {
	slot := &recentZones[len(tz)%len(recentZones)]
	recent := slot.Load()
	if recent == nil || recent.tz != tz {
		recent = &zone{tz, loadZone(strings.TrimPrefix(tz, ":"))}
		slot.Store(recent)
	}
	return recent.location
}

// loadZone takes a name or a POSIX rule. As in other C libraries, anything else is UTC.
func loadZone(tz string) *time.Location {
	if tz == "Local" || tz == "localtime" { // these would show the host's zone
		return time.UTC
	}
	location, err := time.LoadLocation(tz)
	if err != nil {
		location, err = time.LoadLocationFromTZData(tz, zoneFile(tz))
	}
	if err != nil {
		return time.UTC
	}
	return location
}

// zoneFile returns a TZif file (RFC 8536) that holds only a POSIX rule, since Go reads one nowhere else.
func zoneFile(rule string) []byte {
	const abbreviations = "UTC\x00"
	part := append([]byte("TZif2"), make([]byte, 15)...)
	// The counts of UT indicators, standard indicators, leap seconds, transitions, types and characters.
	for _, count := range [...]uint32{0, 0, 0, 0, 1, uint32(len(abbreviations))} {
		part = binary.BigEndian.AppendUint32(part, count)
	}
	part = append(part, 0, 0, 0, 0, 0, 0) // the one type, for when the rule is not valid
	part = append(part, abbreviations...)
	return []byte(string(part) + string(part) + "\n" + rule + "\n")
}
