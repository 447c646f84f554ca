package moments

import (
	"context"
	"math"
	"slices"

	"eea/monomial"
	"eea/solver/machine"
)

// A graph is the rows of all nodes, numbered in the order in which they were found.
type graph struct {
	keys    []uint64
	pieces  []piece // consecutive ranges of nodes
	entries int64
}

// A piece holds the rows of the nodes from first on. Each entry names its row, so
// that passes over the entries are flat loops, with no branch at the end of a row.
type piece struct {
	first, rows int
	columns     []uint32
	tags        []tag
}

// A tag is the factor of an entry, below the index of its row in its piece.
type tag = uint32

const rowShift = 24

// An arena cuts small arrays from large ones, which get huge pages.
type arena struct {
	free []uint32
	next int
	_    [64]byte
}

func (a *arena) take(n int) []uint32 {
	if n > len(a.free) {
		a.free = machine.Slice[uint32](max(n, a.next))
		a.next = min(2*a.next, arenaLength)
	}
	taken := a.free[:n:n]
	a.free = a.free[n:]
	return taken
}

const (
	pieceRows   = 1 << (32 - rowShift)
	batchPieces = 32
	arenaLength = 2 << 20
)

// discover searches breadth first from the seeds. While the workers make one batch
// of rows, one of them numbers the nodes in the batch before. So the table needs no
// locks and stays in one cache, and the numbers are the same on any machine.
func (p *plan) discover(ctx context.Context, o Options, expected Size) (*graph, error) {
	table := monomial.NewTable(int(expected.Nodes), machine.Slice[monomial.Bucket])
	g := &graph{keys: machine.Slice[uint64](int(1.1 * expected.Nodes))[:0]}
	seeds := []uint64{0}
	for i, seed := range o.Seeds {
		key, _ := p.seedKey(seed, o.phaseOf(i))
		seeds = append(seeds, key)
	}
	g.keys = table.Number(make([]uint32, len(seeds)), seeds, g.keys)
	expanders, arenas := make([]expander, machine.Workers()), make([]arena, machine.Workers())
	for i := range expanders {
		expanders[i] = newExpander(p)
		arenas[i].next = int(min(expected.Entries/2+1024, arenaLength))
	}
	var made, making []piece
	var madeKeys, makingKeys [batchPieces][]uint64 // of the entries of each piece
	for done := 0; done < len(g.keys) || len(made) > 0; {
		rows := g.keys[done:] // a short queue is split, or there would be nothing to overlap
		rows = rows[:min(len(rows), batchPieces*pieceRows, max(4, len(rows)/(2*pieceRows))*pieceRows)]
		making = make([]piece, (len(rows)+pieceRows-1)/pieceRows)
		machine.Each(len(making)+1, func(worker, job int) {
			if job == 0 {
				for i, piece := range made {
					g.keys = table.Number(piece.columns, madeKeys[i], g.keys)
					g.entries += int64(len(piece.columns))
				}
				return
			}
			i, x := job-1, &expanders[worker]
			x.keys = makingKeys[i][:0]
			making[i] = x.makePiece(done+i*pieceRows, rows[i*pieceRows:min(len(rows), job*pieceRows)], &arenas[worker])
			makingKeys[i] = x.keys
		})
		g.pieces, done = append(g.pieces, made...), done+len(rows)
		made, madeKeys, makingKeys = making, makingKeys, madeKeys

		found := Size{Nodes: float64(len(g.keys)), Entries: float64(g.entries)}
		bytes := o.closingBytes(found)
		isFull := bytes > float64(o.MaxMemory) || g.entries > math.MaxUint32/2 || o.endsTrial(found)
		if isFull || slices.ContainsFunc(expanders, func(x expander) bool { return x.overflow }) {
			found.States = found.Nodes * expected.States / expected.Nodes
			return nil, &TooLargeError{Size: found, Bytes: bytes, Limit: o.MaxMemory, AtLeast: true}
		}
		if o.Progress != nil {
			o.Progress(min(1, float64(done)/expected.Nodes))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// makePiece makes the rows of some nodes, but leaves their columns as keys in x.
func (x *expander) makePiece(first int, keys []uint64, a *arena) piece {
	x.tags = x.tags[:0]
	for row, key := range keys {
		x.expand(key, tag(row)<<rowShift)
	}
	made := piece{first, len(keys), a.take(len(x.keys)), a.take(len(x.keys))}
	copy(made.tags, x.tags)
	return made
}
