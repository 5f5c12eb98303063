package codec

import (
	"strconv"
	"strings"

	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/table"
)

// The notations of exports, and of the attributes that they feed.

func parseExportTarget(a *Assembler, slot *table.Operand) status {
	if a.p.Tok.Kind != syntax.Identifier {
		return noMatch
	}
	return parseMacro(a, slot)
}

// An export's source is stored as a VGPR's number under the bit that enables it.
const exportEnabled = vectorBit

var exportSources = [...]table.Role{table.RoleSrc0, table.RoleSrc1, table.RoleSrc2, table.RoleSrc3}

func parseExportSource(a *Assembler, slot *table.Operand) status {
	if pos := a.p.Tok.Pos; a.acceptWord("off") {
		return a.pushValue(slot, 0, pos)
	}
	return noMatch
}

func matchesExportSource(_ *Assembler, slot *table.Operand, arg *Arg) bool {
	return madeFor(slot, arg) || arg.Kind == ArgRegister && arg.Reg.in(table.ClassVGPR32.Info())
}

func convertExportSource(_ *Assembler, _ *table.Operand, arg *Arg) {
	if arg.Kind == ArgRegister {
		arg.Kind, arg.Value = ArgValue, exportEnabled|int64(arg.Reg.Index)
	}
}

// compressExport packs the sources of a compressed export: the first and third that are written go
// into the first two fields, and each enables two channels.
func compressExport(_ *Assembler, in *Inst) bool {
	if in.value(table.RoleCompr) == 0 {
		return true
	}
	low, high := in.value(table.RoleSrc0), in.value(table.RoleSrc2)
	packed := [...]int64{low, low&exportEnabled | high&^exportEnabled, high & exportEnabled, high & exportEnabled}
	for i, role := range exportSources {
		in.arg(role).Value = packed[i]
	}
	return true
}

func printExportSource(dst []byte, in *Inst, slot *table.Operand, arg *Arg) []byte {
	if arg.Value&exportEnabled == 0 {
		return append(dst, "off"...)
	}
	for i, role := range exportSources {
		if role == slot.Role && in.value(table.RoleCompr) != 0 {
			arg = in.arg(exportSources[i/2])
		}
	}
	return appendDecimal(append(dst, 'v'), arg.Value&^exportEnabled)
}

// An attribute's value is its number above the two bits of its channel.
const (
	attributeChannels = "xyzw"
	lastAttribute     = 32
)

func parseAttribute(a *Assembler, slot *table.Operand) status {
	tok := a.p.Tok
	if !a.p.Accept(syntax.Identifier) {
		return noMatch
	}
	rest, found := strings.CutPrefix(tok.Text, "attr")
	if !found {
		return a.fail(tok.Pos, "invalid interpolation attribute")
	}
	dot, channel := len(rest)-2, strings.IndexByte(attributeChannels, tok.Text[len(tok.Text)-1])
	if dot < 0 || rest[dot] != '.' || channel < 0 {
		return a.fail(tok.Pos, "invalid or missing interpolation attribute channel")
	}
	number, err := strconv.ParseUint(rest[:dot], 10, 8)
	switch {
	case err != nil:
		return a.fail(tok.Pos, "invalid or missing interpolation attribute number")
	case number > lastAttribute:
		return a.fail(tok.Pos, "out of bounds interpolation attribute number")
	}
	a.pushValue(slot, int64(number)<<2|int64(channel), tok.Pos)
	return a.push(Arg{Role: table.RoleChannel, Notation: table.NotationChannel, Pos: tok.End() - syntax.Pos(len(".x"))})
}

func printAttribute(dst []byte, _ *Inst, _ *table.Operand, arg *Arg) []byte {
	return append(appendDecimal(append(dst, "attr"...), arg.Value>>2), '.', attributeChannels[arg.Value&3])
}
