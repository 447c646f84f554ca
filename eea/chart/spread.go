package chart

import "gonum.org/v1/plot/vg"

// A cluster is things in a row that touch, and so move as one.
type cluster struct {
	count int
	size  vg.Length
	want  vg.Length // the sum, over its members, of the cluster's start that would suit each
}

// start returns the mean of what the members want, which moves them least in the sum of
// squares, kept between lo and hi.
func (c cluster) start(lo, hi vg.Length) vg.Length {
	return max(lo, min(hi-c.size, c.want/vg.Length(c.count)))
}

// join returns the cluster in which another follows this one.
func (c cluster) join(next cluster) cluster {
	return cluster{
		count: c.count + next.count,
		size:  c.size + next.size,
		want:  c.want + next.want - vg.Length(next.count)*c.size,
	}
}

// spread moves the centres of things in a row, which have the given sizes, until none
// overlap and all lie between lo and hi. They move as little as they can.
func spread(centres, sizes []vg.Length, lo, hi vg.Length) {
	var clusters []cluster
	for i, size := range sizes {
		c := cluster{count: 1, size: size, want: centres[i] - size/2}
		for len(clusters) > 0 {
			last := clusters[len(clusters)-1]
			if last.start(lo, hi)+last.size <= c.start(lo, hi) {
				break
			}
			c = last.join(c)
			clusters = clusters[:len(clusters)-1]
		}
		clusters = append(clusters, c)
	}
	i := 0
	for _, c := range clusters {
		edge := c.start(lo, hi)
		for range c.count {
			centres[i] = edge + sizes[i]/2
			edge += sizes[i]
			i++
		}
	}
}
