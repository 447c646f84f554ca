package eea_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"eea/eea"
	"eea/eea/model"
	"eea/moments"
)

// A filter that is too long to be exact gets an estimate, and the answer says so.
func ExampleAsk() {
	answer, err := eea.Ask(context.Background(), eea.Request{Question: eea.AskStability, Model: model.New(16)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("beta_max %.2f is an %s, by %s\n", answer.Float("beta_max"), answer.Standing, answer.Method)
	// Output: beta_max 0.05 is an estimate, by particles
}

// A refusal holds a request that can be answered.
func ExampleRefusal() {
	request := eea.Request{Question: eea.AskSteady, Model: model.New(16), Beta: model.Numbers(0.01)}
	request.Method = eea.Exact
	answer, err := eea.Ask(context.Background(), request)
	if refusal, ok := errors.AsType[*eea.Refusal](err); ok {
		answer, err = eea.Ask(context.Background(), refusal.Try.Request)
	}
	if err != nil {
		log.Fatal(err)
	}
	columns, _ := answer.Table.Data()
	fmt.Printf("MSD %.2g, by %s\n", columns["msd"][0], answer.Summary())
	// Output: MSD 0.00088, by simulation: an estimate, with seed 1
}

func Example() {
	m := model.New(3)
	m.B, m.A = model.Numbers(1, -0.9), model.Numbers(1, -0.9, 0.8)
	a, err := eea.New(m, eea.Options{})
	if err != nil {
		log.Fatal(err)
	}
	stability, err := a.Stability(context.Background(), eea.StabilityOptions{})
	if err != nil {
		log.Fatal(err)
	}
	steady, err := a.Steady(context.Background(), 0.05)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("beta_max %.6f, under IA %.6f; MSD %.6f\n", stability.BetaMax, stability.BetaMaxIA, steady.States[0].MSD)
	// Output: beta_max 0.085018, under IA 0.187702; MSD 0.002616
}

// momentumLMS is w(k+1) = w(k) + p(k+1), with the velocity p(k+1) = gamma p(k) + beta X(k) e(k).
func momentumLMS(n int, gamma float64) (*moments.Recursion, error) {
	b := moments.NewBuilder()
	x := b.Source(eea.Source("u", model.Gaussian, model.Float(1)))
	noise := b.Source(eea.Source("v", model.Gaussian, model.Float(0.01)))
	w, p := make([]moments.Expr, n), make([]moments.Expr, n) // w is the deviation from a plant of ones
	e := noise(0)
	for i := range n {
		w[i], p[i] = b.State(fmt.Sprint("w", i), moments.Number(1)), b.State(fmt.Sprint("p", i), moments.Number(0))
		e = e.Plus(x(i).Times(w[i]))
	}
	e = b.Define("e", e)
	for i := range n {
		velocity := moments.Number(gamma).Times(p[i]).Plus(moments.Step().Times(x(i), e))
		b.Update(p[i], velocity)
		b.Update(w[i], w[i].Minus(velocity))
	}
	return b.Recursion(e, w...)
}

// A new algorithm is a few lines of data, and has every analysis.
func ExampleFromRecursion() {
	r, err := momentumLMS(3, 0.5)
	if err != nil {
		log.Fatal(err)
	}
	a, err := eea.FromRecursion(r, eea.Options{})
	if err != nil {
		log.Fatal(err)
	}
	steady, err := a.Steady(context.Background(), 0.05)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("beta_max %.6f, MSD %.6f\n", steady.BetaMax, steady.States[0].MSD)
	// Output: beta_max 0.214784, MSD 0.001887
}
