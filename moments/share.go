package moments

// ShareVarying is Share, but it leaves outside the name the simple terms that hold no variable. A weight is
// w* less its deviation, and w* must cancel in the recursion: if it only did in the moments, those of a small
// deviation would be lost in rounding.
func (b *Builder) ShareVarying(name string, value Expr) Expr {
	const mostSamples = 2 // so that what is left outside cannot grow from one name to the next without end
	var inside, outside []Expr
	for _, s := range b.checked(name, value).summands {
		if len(s.vars) == 0 && s.beta == 0 && len(s.tables) == 0 && len(s.samples) <= mostSamples {
			outside = append(outside, s.expr())
		} else {
			inside = append(inside, s.expr())
		}
	}
	return b.Share(name, Sum(inside...)).Plus(Sum(outside...))
}
