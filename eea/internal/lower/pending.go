package lower

import (
	"cmp"
	"errors"
	"math/big"

	"eea/moments"
	"eea/monomial"
)

// A builder refuses what the closure cannot yet take.
type builder struct {
	*moments.Builder
	err error
}

func (b *builder) Err() error { return cmp.Or(b.err, b.Builder.Err()) }

func (b *builder) refuse(int) moments.Expr {
	b.err = errors.New("the closure has only polynomials in symmetric laws")
	return moments.Expr{}
}

func (b *builder) Cycle(...monomial.Poly) moments.Signal                          { return b.refuse }
func (b *builder) Choice(string, []monomial.Poly, []monomial.Poly) moments.Signal { return b.refuse }
func (b *builder) Sign(moments.Expr) moments.Expr                                 { return b.refuse(0) }
func (b *builder) Function(string, func([]*big.Rat) (*big.Rat, error), ...moments.Expr) moments.Expr {
	return b.refuse(0)
}
