package eea

import (
	"cmp"
	"context"

	"eea/eea/internal/precise"
	"eea/eea/report"
)

const unsafeRemark = "by this method: too high, and not a safe step size"

func (q *inquiry) addPreciseBound(answer *report.Answer, betaMax Decimal) {
	answer.Add("beta_max", "beta_max", decimal(betaMax, ""), when(q.truncates(), unsafeRemark))
}

func (q *inquiry) planPreciseStability() (work, error) {
	a, o := q.analysis, StabilityOptions{Moment: q.Moment}
	if q.Method == Particles {
		return nil, q.exclude("Digits", "Method")
	}
	err := cmp.Or(
		q.alone("Digits", "Beta", "Moment", "Method"),
		q.planPrecise(a.precise(), precise.DigitsJob(q.Digits), q.moment()),
	)
	return func(ctx context.Context) (*report.Answer, error) {
		s, err := a.PreciseStability(ctx, q.Digits, o, q.Beta...)
		ia := s
		if err == nil && !q.IA {
			ia, err = a.AtOrder(0).PreciseStability(ctx, q.Digits, o)
		}
		if err != nil {
			return nil, err
		}
		answer := q.newAnswer(q.stabilityTitle(), s.Basis)
		q.addPreciseBound(answer, s.BetaMax)
		answer.Add("beta_max_ia", when(!q.IA, "IA bound"), decimal(ia.BetaMax, ""), "")
		var rows []decayRow
		for _, d := range s.Decays {
			beta := exactStep(d.Beta, q.Digits)
			rows = append(rows, decayRow{beta, decimal(d.Rho, ""), decimal(d.TimeConstant, "unstable")})
		}
		q.addDecays(answer, rows, "")
		if q.truncates() && q.moment() == 2 {
			err = q.addVerdicts(ctx, answer, q.betas())
		}
		return answer, err
	}, err
}

// certifiedDigits is the default length of the step sizes of a certificate.
const certifiedDigits = 12

func (q *inquiry) planCertificate() (work, error) {
	a, n := q.analysis, cmp.Or(q.Digits, certifiedDigits)
	err := cmp.Or(
		q.alone("Certify", "Digits", "Moment"),
		a.precise().CheckCertify(q.moment(), n),
		q.planPrecise(a.precise(), precise.CertifyJob(), q.moment()),
	)
	return func(ctx context.Context) (*report.Answer, error) {
		c, err := a.Certify(ctx, q.moment(), n)
		if err != nil {
			return nil, err
		}
		answer := q.newAnswer(q.stabilityTitle(), c.Basis)
		q.addPreciseBound(answer, c.BetaMax)
		answer.Add("lower", "lower", exactStep(c.Lower, n), "every positive step size up to this one is stable")
		answer.Add("upper", "upper", exactStep(c.Upper, n), "this step size is unstable")
		if q.IA {
			answer.Note("proof_under_ia",
				"The proof is about the filter that IA describes, whose input is drawn afresh at each step.")
		}
		return answer, nil
	}, err
}
