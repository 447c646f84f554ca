package filter_test

import (
	"fmt"
	"log"

	"eea/eea/filter"
	"eea/eea/internal/random"
	"eea/eea/model"
)

func ExampleFilter() {
	m := model.New(3)
	m.Algorithm.Name = model.NLMS
	f, err := filter.New(m, 0.5)
	if err != nil {
		log.Fatal(err)
	}
	x := make([]float64, 500)
	random.New(1, 0).Gaussian(x)
	for k, echo := range model.Convolve(x, []float64{0.8, -0.4, 0.2})[:len(x)] {
		f.Step(x[k], echo)
	}
	fmt.Printf("%.3f\n", f.Weights(nil))
	// Output: [0.800 -0.400 0.200]
}
