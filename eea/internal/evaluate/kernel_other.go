//go:build !amd64 || purego

package evaluate

func hasKernel(int) bool { return false }

func (p *Program) runKernel(b *Block) { p.runPlain(b) }
