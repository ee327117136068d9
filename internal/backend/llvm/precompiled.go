package llvm

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"runtime"
	"slices"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/backend/llvm/image"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/wasm"
)

// docs/formats.md describes the file.
const (
	precompiledMagic = "EMTCODE\x00"
	headerSize       = len(precompiledMagic) + 4 + 4 // with the version, and the length of the description
)

// description says what a file holds.
type description struct {
	Module    string `json:"module"`
	Arch      string `json:"arch"`
	Processor string `json:"processor"`
	Images    []part `json:"images"`
}

type part struct {
	Plan  string `json:"plan"`
	Bytes int    `json:"bytes"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func digestOf(m *wasm.Module) string { return fmt.Sprintf("%x", m.Digest()) }

func fingerprintOf(p *plan.Plan) string { return fmt.Sprintf("%x", sha256.Sum256(p.Fingerprint())) }

// Precompile writes the machine code of some plans of one module, with every way back into their loops.
func (b Backend) Precompile(ctx context.Context, w io.Writer, plans []*plan.Plan) error {
	d := description{Module: digestOf(plans[0].Graph.Module), Arch: runtime.GOARCH, Processor: hostTarget().CPU}
	var images []byte
	for _, p := range plans {
		fingerprint, before := fingerprintOf(p), len(images)
		if slices.ContainsFunc(d.Images, func(known part) bool { return known.Plan == fingerprint }) {
			continue
		}
		im, err := b.compileWhole(ctx, p)
		if err != nil {
			return err
		}
		images = im.Append(images)
		d.Images = append(d.Images, part{fingerprint, len(images) - before})
	}
	text, err := json.Marshal(d)
	if err != nil {
		return err
	}
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&7)...)
	file := binary.LittleEndian.AppendUint32([]byte(precompiledMagic), abi.Version)
	file = slices.Concat(binary.LittleEndian.AppendUint32(file, uint32(len(text))), text, images)
	_, err = w.Write(binary.LittleEndian.AppendUint32(file, crc32.Checksum(file, castagnoli)))
	return err
}

// Precompiled is the back end whose code is all in one file. It needs no compiler.
type Precompiled struct {
	Backend
	images map[string]*image.Image // by the plan's fingerprint
}

var errDamaged = errors.New("the precompiled code is truncated or damaged: run emterp precompile again")

// OpenPrecompiled checks that a file holds code for a module that this emterp can run on this processor. It keeps the file.
func OpenPrecompiled(file []byte, m *wasm.Module) (*Precompiled, error) {
	if err := Supported(); err != nil {
		return nil, unable(err)
	}
	d, images, err := describe(file)
	if err != nil {
		return nil, err
	}
	host := hostTarget().CPU
	switch {
	case d.Module != digestOf(m):
		return nil, errors.New("the precompiled code is of another program, or of another build of this one: run emterp precompile again")
	case d.Arch != runtime.GOARCH || d.Processor != host && d.Processor != baseAMD64:
		return nil, fmt.Errorf("the precompiled code is for %s (%s), and this processor is %s (%s): precompile on one like it",
			d.Arch, d.Processor, runtime.GOARCH, host)
	}
	p := &Precompiled{images: map[string]*image.Image{}}
	for _, part := range d.Images {
		if part.Bytes < 0 || part.Bytes > len(images) {
			return nil, errDamaged
		}
		if p.images[part.Plan], err = image.Read(images[:part.Bytes]); err != nil {
			return nil, errDamaged
		}
		images = images[part.Bytes:]
	}
	return p, nil
}

func describe(file []byte) (d description, images []byte, err error) {
	if !bytes.HasPrefix(file, []byte(precompiledMagic)) {
		return d, nil, errors.New("not precompiled code: make it with emterp precompile")
	}
	end := len(file) - crc32.Size
	if end < headerSize || binary.LittleEndian.Uint32(file[end:]) != crc32.Checksum(file[:end], castagnoli) {
		return d, nil, errDamaged
	}
	if version := binary.LittleEndian.Uint32(file[len(precompiledMagic):]); version != abi.Version {
		return d, nil, fmt.Errorf("the precompiled code has version %d, and this emterp runs version %d: run emterp precompile again", version, abi.Version)
	}
	rest, length := file[headerSize:end], binary.LittleEndian.Uint32(file[headerSize-4:])
	if uint64(length) > uint64(len(rest)) || length%8 != 0 || json.Unmarshal(rest[:length], &d) != nil {
		return d, nil, errDamaged
	}
	return d, rest[length:], nil
}

// Compile implements [backend.Backend].
func (p *Precompiled) Compile(_ context.Context, planned *plan.Plan) (backend.Code, error) {
	return p.Load(planned)
}

// Load implements [backend.Backend].
func (p *Precompiled) Load(planned *plan.Plan) (backend.Code, error) {
	im := p.images[fingerprintOf(planned)]
	if im == nil {
		return nil, fmt.Errorf("the precompiled code is for another list or another way of running: "+
			"run emterp precompile with the same list flags, and with --for %s", Purpose(planned))
	}
	return loadWhole(planned, im)
}

// Purpose names a way of running, as emterp precompile --for does.
func Purpose(p *plan.Plan) string {
	switch {
	case p.Metering == plan.Profiled:
		return "trace"
	case p.Metering == plan.Exact:
		return "fuel"
	case p.Metering == plan.Unmetered:
		return "no-interrupt"
	case p.StopsAnywhere:
		return "snapshot"
	}
	return "run"
}
