package isa

import (
	"cmp"
	"strconv"

	"github.com/wavecheck/wavecheck/internal/diag"
	"github.com/wavecheck/wavecheck/isa/internal/bytetext"
	"github.com/wavecheck/wavecheck/isa/internal/listing"
	"github.com/wavecheck/wavecheck/isa/internal/program"
)

// maxSource is the size of the largest source, in MiB.
const maxSource = 1024

// Assemble assembles a source file. A faulty statement gets a diagnostic, and the others
// are still assembled.
func (t *Target) Assemble(source []byte, options Options) *Result {
	r := newRun(options)
	if !r.accepts(source) {
		return r.finish()
	}
	config := program.Config{
		Target:            t.target,
		ID:                program.NewTargetID(t.target, cmp.Or(options.Triple, "amdgcn"), t.gpu, t.features),
		Output:            &r.output,
		Collector:         r.collector(),
		IncludeDirs:       options.IncludeDirs,
		ReadFile:          options.ReadFile,
		CodeObjectVersion: cmp.Or(options.CodeObjectVersion, 6),
		MaxMacroDepth:     cmp.Or(options.MaxMacroDepth, program.DefaultMacroDepth),
		ShowEncoding:      options.ShowEncoding,
		PreserveComments:  options.PreserveComments,
		NoWarnings:        options.NoWarnings,
		FatalWarnings:     options.FatalWarnings,
		NoInitialSection:  options.NoInitialSection,
		Color:             options.Color,
	}
	for _, s := range options.Symbols {
		config.Definitions = append(config.Definitions, program.Definition(s))
	}
	summary := program.Assemble(r.name, string(source), config)
	r.result.Failed, r.result.MissingIncludes = summary.Failed, summary.MissingIncludes
	if options.Streams == nil {
		r.result.CodeSize = summary.CodeSize
	}
	return r.finish()
}

// Disassemble decodes bytes that are written as text, such as "0x00,0x00,0xb0,0xbf".
// Bytes that are no instruction get a warning and are skipped; inside [brackets] they are
// an error, and end that group.
func (t *Target) Disassemble(text []byte, options Options) *Result {
	r := newRun(options)
	if !r.accepts(text) {
		return r.finish()
	}
	size, ok := bytetext.Disassemble(diag.NewSource(r.name, string(text)), bytetext.Config{
		Target:       t.target,
		Output:       &r.output,
		Collector:    r.collector(),
		Hex:          options.Hex,
		ShowEncoding: options.ShowEncoding,
		Color:        options.Color,
	})
	if r.result.Failed = !ok; options.Streams == nil {
		r.result.CodeSize = size
	}
	return r.finish()
}

// run builds one Result. The instructions' bytes and texts each share one allocation.
type run struct {
	name   string
	fields bool
	output listing.Output
	result Result

	code, text []byte
	// ends has, for each instruction, where its bytes and its text end.
	ends []struct{ code, text int }
}

func newRun(options Options) *run {
	const defaultCommentColumn, maxCommentColumn = 40, 1000
	return &run{name: cmp.Or(options.Name, "<stdin>"), fields: options.Fields, output: listing.Output{
		Streams:       (*listing.Streams)(options.Streams),
		Discard:       options.NoListing,
		CommentColumn: min(cmp.Or(options.CommentColumn, defaultCommentColumn), maxCommentColumn),
	}}
}

func (r *run) accepts(source []byte) bool {
	if len(source) <= maxSource<<20 {
		return true
	}
	message := "the input is larger than the limit of " + strconv.Itoa(maxSource) + " MiB"
	r.output.Log = diag.AppendHeading(nil, r.name, diag.Error, message, false)
	r.Diagnostic(diag.Error, message, diag.Range{})
	r.result.Failed = true
	return false
}

func (r *run) collector() listing.Collector {
	if r.output.Streams != nil {
		return nil
	}
	return r
}

// Instruction, Diagnostic and Patch implement listing.Collector.
func (r *run) Instruction(e listing.Entry) {
	r.result.Instructions = append(listing.Reserve(r.result.Instructions, 1), Instruction{
		Source: Range(e.Source), Listing: Range(e.Listing), Section: e.Section, Offset: e.Offset, Expanded: e.Expanded,
	})
	if r.fields {
		in := &r.result.Instructions[len(r.result.Instructions)-1]
		in.Format, in.Fields = e.Inst.Form.Format.Name, fieldsOf(e.Inst, e.Code)
	}
	if r.code = append(listing.Reserve(r.code, len(e.Code)), e.Code...); e.Text != nil {
		r.text = append(listing.Reserve(r.text, len(e.Text)), e.Text...)
	} else {
		r.text = e.Inst.AppendText(r.text)
	}
	r.ends = append(listing.Reserve(r.ends, 1), struct{ code, text int }{len(r.code), len(r.text)})
}

func (r *run) Diagnostic(severity diag.Severity, message string, source diag.Range) {
	r.result.Diagnostics = append(r.result.Diagnostics, Diagnostic{Severity(severity), message, Range(source)})
}

func (r *run) Patch(index, at int, code []byte, final bool) {
	if index > 0 {
		at += r.ends[index-1].code
	}
	if copy(r.code[at:], code); !final {
		r.result.Instructions[index].Unresolved = true
	}
}

func (r *run) finish() *Result {
	result := r.result
	if r.output.Close(); r.output.Streams != nil {
		return &result
	}
	printed := r.output.Printed()
	if result.Listing, result.Log = r.output.Text, r.output.Log; len(printed) > 0 {
		result.Listing = append(printed, result.Listing...)
	}
	text := string(r.text)
	var start struct{ code, text int }
	for i, end := range r.ends {
		in := &result.Instructions[i]
		in.Bytes, in.Text = r.code[start.code:end.code:end.code], text[start.text:end.text]
		in.Listing.Start += len(printed)
		in.Listing.End += len(printed)
		for f := range in.Fields {
			in.Fields[f].read(in.Bytes) // a branch may have been resolved since
		}
		start = end
	}
	return &result
}
