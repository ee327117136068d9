package emterp

import (
	"bytes"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/state/snapshot"
)

// lastingRecord returns a service's record in pieces that never change. Files in memory are not copied for it.
func lastingRecord(service host.Service) (record.Parts, error) {
	if sharing, ok := service.(interface{ SaveLasting() (record.Parts, error) }); ok {
		return sharing.SaveLasting()
	}
	parts, err := service.Save()
	return record.Parts{parts.Join()}, err
}

func recordsOf(s *snapshot.Snapshot) map[string]record.Parts {
	records := map[string]record.Parts{}
	for _, service := range s.Services {
		records[service.Name] = record.Parts{slices.Clip(service.Data)} // a patch must not grow into the next
	}
	return records
}

// shareRecords exchanges the log's copy of each record for the service's own pieces, which later records have too.
func (o *observations) shareRecords() {
	for i, service := range o.in.services {
		name := libraries[i].name
		parts, err := lastingRecord(service)
		if err == nil && spells(parts, o.services[name].Join()) {
			o.services[name] = parts
		}
	}
}

func spells(parts record.Parts, whole []byte) bool {
	for _, part := range parts {
		if !bytes.HasPrefix(whole, part) {
			return false
		}
		whole = whole[len(part):]
	}
	return len(whole) == 0
}
