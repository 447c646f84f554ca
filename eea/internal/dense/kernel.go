package dense

//go:generate go run ../kernelgen -out fma_amd64.s -stubs fma_amd64.go -pkg dense

// A product is made in tiles, whose sums stay in the processor's registers. Six rows of two vectors
// take 12 of them, and leave room for the factors. With AVX2, a tile takes two such passes.
const (
	tileRows    = 6
	tileColumns = 16
)

type tile = [tileRows * tileColumns]float64

// plainTile sets t to the product of two panels. It is the twin of the assembly kernels.
func plainTile(t *tile, left, right []float64) {
	clear(t[:])
	for ; len(left) > 0; left, right = left[tileRows:], right[tileColumns:] {
		for i, x := range left[:tileRows] {
			for j, y := range right[:tileColumns] {
				t[i*tileColumns+j] += x * y
			}
		}
	}
}
