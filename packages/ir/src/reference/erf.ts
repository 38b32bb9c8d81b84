const TWO_OVER_ROOT_PI = 2 / Math.sqrt(Math.PI);

/** The error function, within a few ulp in f64. */
export function erf(x: number): number {
  const magnitude = Math.abs(x);
  if (magnitude < 1) return maclaurinSeries(x);
  // From 6 up, erfc is below half an ulp of 1.
  return Math.sign(x) * (magnitude < 6 ? 1 - erfc(magnitude) : 1);
}

/** The sum of (-1)^n x^(2n+1) / (n! (2n+1)), smallest term first. For |x| < 1, term 19 is below 2^-60. */
function maclaurinSeries(x: number): number {
  const square = x * x;
  let tail = 0;
  for (let n = 18; n > 0; n--) tail = (-square / n) * (1 / (2 * n + 1) + tail);
  return TWO_OVER_ROOT_PI * x * (1 + tail);
}

/** The even part of Laplace's continued fraction, for x >= 1. It converges faster as x grows. */
function erfc(x: number): number {
  const square = x * x;
  let tail = 0;
  for (let n = Math.ceil(100 / square) + 4; n > 0; n--) tail = (n * (n - 0.5)) / (square + 2 * n + 0.5 - tail);
  return (TWO_OVER_ROOT_PI * x * Math.exp(-square)) / (2 * (square + 0.5 - tail));
}
