package symbolic

import "math/bits"

var (
	versionCode, versionFlags = field{0, 8}, field{13, 3}

	versionNames     = [...]string{0: "UC_VERSION_GFX7", 4: "UC_VERSION_GFX10", 6: "UC_VERSION_GFX11", 9: "UC_VERSION_GFX12"}
	versionFlagNames = [...]string{"UC_VERSION_W64_BIT", "UC_VERSION_W32_BIT", "UC_VERSION_MDP_BIT"}
)

// AppendVersion appends the operand of s_version as an expression of the symbols that the assembler predefines.
func AppendVersion(dst []byte, n int64) []byte {
	if n = simm16.get(n); n&^(versionCode.mask()|versionFlags.mask()) != 0 {
		return appendHex(dst, n)
	}
	code, flags := versionCode.get(n), versionFlags.get(n)
	open := bits.OnesCount64(uint64(flags)) - 1
	for range open {
		dst = append(dst, '(')
	}
	if code < int64(len(versionNames)) && versionNames[code] != "" {
		dst = append(dst, versionNames[code]...)
	} else {
		dst = appendNumbers(dst, "", code)
	}
	for bit, text := range versionFlagNames {
		if flags>>bit&1 == 0 {
			continue
		}
		if dst = append(append(dst, '|'), text...); open > 0 {
			dst, open = append(dst, ')'), open-1
		}
	}
	return dst
}
