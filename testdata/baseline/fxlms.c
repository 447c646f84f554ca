// One pass of filtered-x LMS as a user would write it in plain C: the yardstick for the edge.
//
//   gcc -O3 -march=native fxlms.c -o fxlms
//   ./fxlms N path-taps samples
#include <stdio.h>
#include <stdlib.h>

static double dot(const double *a, const double *b, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

static double uniform(void) { return rand() / (double)RAND_MAX - 0.5; }

int main(int argc, char **argv) {
  if (argc != 4) return fprintf(stderr, "usage: fxlms N path-taps samples\n"), 2;
  const int n = atoi(argv[1]), taps = atoi(argv[2]), samples = atoi(argv[3]), past = n + taps;
  // Each signal is held whole, so that no delay line need be shifted.
  double *x = calloc(past + samples, sizeof *x), *filtered = calloc(past + samples, sizeof *x);
  double *y = calloc(past + samples, sizeof *x), *w = calloc(n, sizeof *x), *path = calloc(taps, sizeof *x);
  const double beta = 0.01 / n / taps;
  double energy = 0;
  for (int i = 0; i < taps; i++) path[i] = uniform();
  for (int k = past; k < past + samples; k++) {
    x[k] = uniform();
    filtered[k] = dot(path, x + k + 1 - taps, taps);
    y[k] = dot(w, x + k + 1 - n, n);
    const double e = uniform() - dot(path, y + k + 1 - taps, taps);
    for (int i = 0; i < n; i++) w[i] += beta * e * filtered[k + 1 - n + i];
    energy += e * e;
  }
  printf("%g\n", energy / samples);
}
