/** What is wrong with a tensor, if anything is. Only floats get the tolerances. */
export async function difference(actual, expected, { rtol, atol }) {
  if (expected === null) return actual === null ? undefined : "expected no value";
  if (Array.isArray(expected)) {
    if (actual.length !== expected.length) return `expected ${expected.length} tensors, got ${actual.length}`;
    return (await Promise.all(expected.map((own, n) => difference(actual[n], own, { rtol, atol })))).find(Boolean);
  }
  const [got, wanted] = [actual, expected].map(({ dtype, shape }) => `${dtype}[${shape}]`);
  if (got !== wanted) return `expected ${wanted}, got ${got}`;
  const [xs, ys] = [await actual.data(), await expected.data()];
  const isFloat = expected.dtype.includes("f");
  const isClose = (x, y) =>
    x === y || (isFloat && (Number.isFinite(y) ? Math.abs(x - y) <= atol + rtol * Math.abs(y) : Object.is(x, y)));
  const place = ys.findIndex((y, n) => !isClose(xs[n], y));
  return place < 0 ? undefined : `element ${place} of ${got} is ${xs[place]}, not ${ys[place]}`;
}
