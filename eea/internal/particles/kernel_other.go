//go:build !amd64 || purego

package particles

func sumProducts(out *row, sum []product, block []row, rowOf []int32) {
	sumProductsPlain(out, sum, block, rowOf)
}
