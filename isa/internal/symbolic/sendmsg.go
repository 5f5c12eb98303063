package symbolic

import (
	"github.com/wavecheck/wavecheck/isa/internal/syntax"
	"github.com/wavecheck/wavecheck/isa/internal/target"
)

// The messages that take an operation, and the one operation that takes no stream.
const (
	msgGS     = 2
	msgGSDone = 3
	msgSystem = 15
	gsNop     = 0
)

var (
	messages = names{
		{1, "MSG_INTERRUPT", allGPUs},
		{msgGS, "MSG_GS", beforeGFX11},
		{2, "MSG_HS_TESSFACTOR", sinceGFX11},
		{msgGSDone, "MSG_GS_DONE", beforeGFX11},
		{3, "MSG_DEALLOC_VGPRS", sinceGFX11},
		{4, "MSG_SAVEWAVE", gfx8 | gfx9 | gfx10},
		{5, "MSG_STALL_WAVE_GEN", gfx9 | gfx10 | gfx11},
		{6, "MSG_HALT_WAVES", gfx9 | gfx10 | gfx11},
		{7, "MSG_ORDERED_PS_DONE", gfx9 | gfx10},
		{8, "MSG_EARLY_PRIM_DEALLOC", gfx9 | gfx10},
		{9, "MSG_GS_ALLOC_REQ", gfx9 | gfx10 | sinceGFX11},
		{10, "MSG_GET_DOORBELL", gfx9 | gfx10},
		{10, "MSG_SAVEWAVE_HAS_TDM", gfx125},
		{11, "MSG_GET_DDID", gfx10},
		{msgSystem, "MSG_SYSMSG", allGPUs},
		{128, "MSG_RTN_GET_DOORBELL", sinceGFX11},
		{129, "MSG_RTN_GET_DDID", sinceGFX11},
		{130, "MSG_RTN_GET_TMA", sinceGFX11},
		{131, "MSG_RTN_GET_REALTIME", sinceGFX11},
		{132, "MSG_RTN_SAVE_WAVE", sinceGFX11},
		{133, "MSG_RTN_GET_TBA", sinceGFX11},
		{134, "MSG_RTN_GET_TBA_TO_PC", sinceGFX11},
		{135, "MSG_RTN_GET_SE_AID_ID", gfx12},
		{136, "MSG_RTN_GET_CLUSTER_BARRIER_STATE", gfx125},
	}
	geometryOperations = names{
		{gsNop, "GS_OP_NOP", allGPUs},
		{1, "GS_OP_CUT", allGPUs},
		{2, "GS_OP_EMIT", allGPUs},
		{3, "GS_OP_EMIT_CUT", allGPUs},
	}
	systemOperations = names{
		{1, "SYSMSG_OP_ECC_ERR_INTERRUPT", allGPUs},
		{2, "SYSMSG_OP_REG_RD", allGPUs},
		{3, "SYSMSG_OP_HOST_TRAP_ACK", gfx6to7 | gfx8},
		{4, "SYSMSG_OP_TTRACE_PC", allGPUs},
	}

	messageOperation, messageStream = field{4, 3}, field{8, 2}
)

// messageID grows over the operation's bits in GFX11.
func messageID(t *target.Target) field {
	if t.Gen >= target.GFX11 {
		return field{0, 8}
	}
	return field{0, 4}
}

type message struct{ id, operation, stream argument }

func (m *message) encode() int64 {
	return m.id.value | messageOperation.put(0, m.operation.value) | messageStream.put(0, m.stream.value)
}

func (m *message) operations() names {
	if m.id.value == msgSystem {
		return systemOperations
	}
	return geometryOperations
}

func (m *message) isGeometry(t *target.Target) bool {
	return t.Gen < target.GFX11 && (m.id.value == msgGS || m.id.value == msgGSDone)
}

func (m *message) takesOperation(t *target.Target) bool {
	return m.id.value == msgSystem || m.isGeometry(t)
}

func (m *message) takesStream(t *target.Target) bool {
	return m.isGeometry(t) && m.operation.value != gsNop
}

// knowsOperation reports whether the operation means something for the message.
func (m *message) knowsOperation(t *target.Target) bool {
	if !m.takesOperation(t) {
		return m.operation.value == 0
	}
	// llvm-mc looks up only the low 32 bits.
	return m.operations().text(t, int64(uint32(m.operation.value))) != "" && (m.id.value != msgGS || m.operation.value != gsNop)
}

// check holds a named message to its meaning, and a numbered one only to the sizes of its fields.
func (m *message) check(p *syntax.Parser, t *target.Target) bool {
	named := m.id.named
	switch {
	case named && m.id.value == unsupported:
		return p.FailAt(m.id.pos, "specified message id is not supported on this GPU")
	case !messageID(t).holds(m.id.value):
		return p.FailAt(m.id.pos, "invalid message id")
	case named && m.operation.written && !m.takesOperation(t):
		return p.FailAt(m.operation.pos, "message does not support operations")
	case named && !m.operation.written && m.takesOperation(t):
		return p.FailAt(m.id.pos, "missing message operation")
	case m.operation.value == unsupported:
		return p.FailAt(m.operation.pos, "specified operation id is not supported on this GPU")
	case named && !m.knowsOperation(t), !named && !messageOperation.holds(m.operation.value):
		return p.FailAt(m.operation.pos, "invalid operation id")
	case named && m.stream.written && !m.takesStream(t):
		return p.FailAt(m.stream.pos, "message operation does not support streams")
	case !messageStream.holds(m.stream.value):
		return p.FailAt(m.stream.pos, "invalid message stream id")
	}
	return true
}

// ParseSendmsg reads sendmsg(MESSAGE[, OPERATION[, STREAM]]) or a number.
func ParseSendmsg(p *syntax.Parser, t *target.Target) (int64, bool) {
	if !acceptCall(p, "sendmsg") {
		return plain16(p, "a sendmsg macro", not16Bits)
	}
	var m message
	ok := m.id.parse(p, t, messages, "a message name")
	if ok && p.Accept(syntax.Comma) {
		ok = m.operation.parse(p, t, m.operations(), "an operation name") &&
			(!p.Accept(syntax.Comma) || m.stream.parse(p, t, nil, ""))
	}
	ok = ok && p.Expect(syntax.RParen, noClosingParen) && m.check(p, t)
	return m.encode(), ok
}

// AppendSendmsg appends a message by name, else by its fields, else as a number.
func AppendSendmsg(dst []byte, t *target.Target, n int64) []byte {
	var m message
	m.id.value = messageID(t).get(n)
	if t.Gen < target.GFX11 {
		m.operation.value, m.stream.value = messageOperation.get(n), messageStream.get(n)
	}
	switch text := messages.text(t, m.id.value); {
	case text != "" && m.knowsOperation(t) && (m.stream.value == 0 || m.takesStream(t)):
		dst = append(append(dst, "sendmsg("...), text...)
		if m.takesOperation(t) {
			dst = append(append(dst, ", "...), m.operations().text(t, m.operation.value)...)
		}
		if m.takesStream(t) {
			dst = appendNumbers(dst, ", ", m.stream.value)
		}
	case m.encode() == n:
		dst = appendNumbers(appendNumbers(dst, "sendmsg(", m.id.value), ", ", m.operation.value, m.stream.value)
	default:
		return appendNumbers(dst, "", n)
	}
	return append(dst, ')')
}
