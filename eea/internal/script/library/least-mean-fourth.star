# Least mean fourth: it descends the fourth power of the error.
w = state("w", zeros(N))
X = taps(x, N)
e = d - dot(X, w)
update(w, w + beta * e * e * e * X)
measure(e, plant - w)
