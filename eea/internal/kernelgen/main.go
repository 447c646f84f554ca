// Command kernelgen writes the project's amd64 assembly, with avo. A kernel is a function in
// assembly, and its twin is the plain Go function that it must equal, which other processors and
// the build tag purego use in its place.
//
// Each package that has kernels names itself in a go:generate line:
//
//	go run ../kernelgen -out vector_amd64.s -stubs vector_amd64.go -pkg lanes
//
// So go generate ./... rewrites them all. The output is committed.
package main

import (
	"flag"
	"log"
	"maps"
	"slices"

	"github.com/mmcloughlin/avo/build"
)

// writers holds the function that writes the kernels of each package.
var writers = map[string]func(){
	"dense":    writeDense,
	"evaluate": writeEvaluate,
	"lanes":    writeLanes,
	"moments":  writeMoments,
}

func main() {
	log.SetFlags(0)
	flag.Parse() // the flags are avo's
	name := flag.Lookup("pkg").Value.String()
	write, known := writers[name]
	if !known {
		names := slices.Sorted(maps.Keys(writers))
		log.Fatalf("kernelgen: -pkg must be one of %v, not %q", names, name)
	}
	build.ConstraintExpr("!purego")
	write()
	build.Generate()
}
