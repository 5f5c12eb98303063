package bigint

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestAgainstMathBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Limbs at the extremes are what provoke carries and wrong guesses in division.
	limbs := []string{"00000000", "00000001", "7fffffff", "80000000", "ffffffff", "fffffffe", "3b9aca00", "9e3779b1"}
	number := func() (Int, *big.Int) {
		digits := "0"
		for range random.IntN(6) {
			digits += limbs[random.IntN(len(limbs))]
		}
		want, _ := new(big.Int).SetString(digits, 16)
		base := []int{2, 8, 10, 16}[random.IntN(4)]
		got := Parse(want.Text(base), uint32(base))
		if random.IntN(2) == 0 {
			return got.Neg(), want.Neg(want)
		}
		return got, want
	}
	for range 5000 {
		x, bigX := number()
		y, bigY := number()
		same := func(op string, got Int, want *big.Int) {
			size := new(big.Int).Abs(want)
			if got.IsNegative() != (want.Sign() < 0) || got.Magnitude(10) != size.Text(10) || got.Magnitude(16) != size.Text(16) || got.Bits() != size.BitLen() {
				t.Fatalf("%v %s %v: got %v, want %v", bigX, op, bigY, got, want)
			}
		}
		same("+", x.Add(y), new(big.Int).Add(bigX, bigY))
		same("-", x.Sub(y), new(big.Int).Sub(bigX, bigY))
		same("*", x.Mul(y), new(big.Int).Mul(bigX, bigY))
		if bigY.Sign() != 0 {
			same("/", x.Div(y), new(big.Int).Quo(bigX, bigY))
		}
		if x.Less(y) != (bigX.Cmp(bigY) < 0) {
			t.Fatalf("%v < %v is %v", bigX, bigY, x.Less(y))
		}
	}
}
