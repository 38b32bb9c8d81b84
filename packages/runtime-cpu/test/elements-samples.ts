import {
  byteSize,
  type DType,
  isFloat,
  readScalar,
  type Scalar,
  type Storage,
  scalarFunction,
  storageClass,
  writeScalar,
} from "@rlx/ir";

/** Marsaglia's xorshift, as numbers in [0, 1). */
export function seededRandom(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export const scalarsOf = (storage: Storage, dtype: DType): Scalar[] =>
  Array.from({ length: storage.length }, (_, i) => readScalar(storage, dtype, i));

export function stored(dtype: DType, values: readonly Scalar[]): Storage {
  const storage = new (storageClass(dtype))(values.length);
  for (const [i, value] of values.entries()) writeScalar(storage, dtype, i, value);
  return storage;
}

const FLOAT_EDGES = [
  ...[0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 7, 10, 88.5, 89, 103, 709.7, 745, Math.PI, 1 - 2 ** -24, 1 + 2 ** -52],
  // The ends of the integer types, and then of f16, f32 and f64.
  ...[127.5, 255.5, 2 ** 31 - 0.5, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1, 2 ** 63, 2 ** 64],
  ...[2 ** -25, 2 ** -24, 2 ** -14, 65504, 65519.99, 65520, 2 ** -149, 2 ** -133, 2 ** -126, 3.4028234663852886e38],
  ...[Number.MIN_VALUE, 2 ** -1022, Number.MAX_VALUE, Infinity, NaN],
];

const INTEGER_EDGES = [
  ...[0n, 1n, 2n, 3n, 10n],
  ...[3n, 4n, 5n, 6n, 7n, 8n, 15n, 16n, 24n, 31n, 32n, 53n, 63n].flatMap((n) => [2n ** n - 1n, 2n ** n, 2n ** n + 1n]),
  // Just past a tie in f32, where rounding through f64 would land on the tie.
  ...[2n ** 60n + 2n ** 36n + 1n, 2n ** 63n + 2n ** 39n + 1n, 2n ** 53n + 2n ** 29n + 1n],
];

function asInteger(dtype: DType, value: bigint): Scalar {
  return byteSize(dtype) === 8 ? BigInt.asUintN(64, value) : Number(BigInt.asUintN(32, value));
}

/** The values at which operations change their behaviour, with both signs. */
export function edgeValues(dtype: DType): Scalar[] {
  if (dtype === "bool") return [0, 1];
  const values = isFloat(dtype)
    ? FLOAT_EDGES.flatMap((x) => [x, -x])
    : INTEGER_EDGES.flatMap((n) => [asInteger(dtype, n), asInteger(dtype, -n)]);
  return scalarsOf(stored(dtype, values), dtype);
}

/** Half are arbitrary bits. The others are floats of everyday sizes, or integers of every length. */
export function randomStorage(dtype: DType, length: number, random: () => number): Storage {
  const storage = new (storageClass(dtype))(length);
  const bytes = new Uint8Array(storage.buffer);
  for (let i = 0; i < bytes.length; i++) bytes[i] = random() * (dtype === "bool" ? 2 : 256);
  if (dtype === "bool") return storage;
  for (let i = 0; i < length; i += 2) {
    const value = isFloat(dtype)
      ? (random() - 0.5 + random() * 2 ** -32) * 2 ** (random() * 16 - 4)
      : asInteger(dtype, BigInt(readScalar(storage, dtype, i)) >> BigInt(Math.floor(random() * byteSize(dtype) * 8)));
    writeScalar(storage, dtype, i, value);
  }
  return storage;
}

/** An array for each operand: every pair of edge values for the last two, then random values. */
export function sampleOperands(dtypes: readonly DType[], randomCount: number): Storage[] {
  const random = seededRandom(dtypes.length);
  const edges = dtypes.map(edgeValues);
  const edgeCount = edges.slice(-2).reduce((count, { length }) => count * length, 1);
  return dtypes.map((dtype, operand) => {
    const storage = randomStorage(dtype, edgeCount + randomCount, random);
    const own = edges[operand]!;
    const period = operand === dtypes.length - 2 ? edges.at(-1)!.length : 1;
    for (let i = 0; i < edgeCount; i++) writeScalar(storage, dtype, i, own[Math.floor(i / period) % own.length]!);
    return storage;
  });
}

/** Dividends and divisors whose quotients are whole or barely not, which is where an estimate goes wrong. */
export function nearMultiples(dtype: DType, length: number): Storage[] {
  const [starts, divisors] = [1, 2].map((seed) => randomStorage(dtype, length, seededRandom(seed)));
  const [remainder, subtract] = (["rem", "sub"] as const).map((kind) => scalarFunction({ kind }, [dtype, dtype]));
  const multiples = scalarsOf(starts!, dtype).map((start, i) => {
    const divisor = readScalar(divisors!, dtype, i);
    return divisor ? subtract!(start, remainder!(start, divisor)) : start;
  });
  const dividends = stored(dtype, multiples);
  // One step in the low word gives the next integer or the next float.
  const words = new Int32Array(dividends.buffer);
  for (let i = 0; i < length; i++) words[(i * byteSize(dtype)) / 4]! += (i % 3) - 1;
  return [dividends, divisors!];
}
