// Package evaluate compiles a moments.Recursion, and runs it on many independent runs at once.
//
// As in package lanes, a lane is one run, and a row holds one quantity for each lane. Every
// variable of a recursion is a sum of terms c beta^n sample variable, so one operation is enough:
//
//	row = the sum of coefficient * row * row.
//
// A filter or a dot product is one such sum, and its total stays in vector registers from its
// first product to its last.
//
// A Program is a list of those operations. It names each quantity by a Cell, and a table says
// which row holds the cell at present. So a delay line moves on by a turn of its part of the
// table, and no sample is ever copied.
//
// There are two ways in. Both begin with Compile or a variant of it, which gives a Code.
//
//   - A Batch holds the samples and the states, and steps them. The caller only draws the samples.
//   - A caller that has arithmetic of its own, as particles do, asks a Layout for its cells, adds
//     the recursion's with Code.Place, and runs the programs on the blocks of a Store.
package evaluate
