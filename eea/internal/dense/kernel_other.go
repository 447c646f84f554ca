//go:build !amd64 || purego

package dense

func fastTile(t *tile, left, right []float64) { plainTile(t, left, right) }
