import type { Builder, Vector } from "../vector/builder.ts";
import {
  abs,
  type ByPrecision,
  bitsOf,
  type Coefficients,
  flipSign,
  formatOf,
  forPrecision,
  oddSeries,
  polynomial,
} from "./floats.ts";
import { type ReducedAngle, reduceAngle } from "./quadrants.ts";

/** sin r = r + r³ P(r²) for |r| <= 0.8 (f32) or π/4 (f64), to a relative error of 4.6e-9 and 3.7e-18. */
const SIN: ByPrecision<Coefficients> = {
  f32: [-0.16666654, 0.008332095, -0.00019505541],
  f64: [
    -0.1666666666666663, 0.00833333333332184, -0.00019841269829358552, 2.755731353852725e-6, -2.505073439156319e-8,
    1.5895433433313012e-10,
  ],
};

/** cos r = P(r²) over the same ranges, to a relative error of 4.5e-8 and 5.7e-20. */
const COS: ByPrecision<Coefficients> = {
  f32: [1, -0.49999872, 0.041654967, -0.001358095],
  f64: [
    1, -0.5, 0.041666666666666595, -0.0013888888888873338, 2.4801587288997458e-5, -2.755731421528414e-7,
    2.0875705111864885e-9, -1.1358732558695132e-11,
  ],
};

/** atan t = t + t³ P(t²) on [0, 1], to a relative error of 1.7e-8 and 4.6e-18. */
const ATAN: ByPrecision<Coefficients> = {
  f32: [-0.33333153, 0.19993767, -0.14211008, 0.10665823, -0.075518414, 0.043207638, -0.016365431, 0.00292009],
  f64: [
    -0.3333333333333307, 0.19999999999951756, -0.14285714282588516, 0.11111111007352646, -0.09090907007938524,
    0.07692279889966885, -0.0666640442751291, 0.05880529809338803, -0.052535266952697314, 0.04722347803575972,
    -0.042192415164428926, 0.036643107575027103, -0.029905650000184143, 0.02198694229445859, -0.013902435824961847,
    0.0071977743199869324, -0.0028855469155329157, 0.000831535669119181, -0.00015220560580836602, 1.3229414339599634e-5,
  ],
};

export function sin(k: Builder, x: Vector): Vector {
  return flipSign(k, sinOfReduced(k, reduceAngle(k, abs(k, x))), x);
}

export function cos(k: Builder, x: Vector): Vector {
  const { quadrant, rest } = reduceAngle(k, abs(k, x));
  return sinOfReduced(k, { quadrant: k.add(quadrant, 1), rest });
}

/** C's `atan2`: the angle within the first octant, mirrored into the right one. */
export function atan2(k: Builder, y: Vector, x: Vector): Vector {
  const [rise, run] = [abs(k, y), abs(k, x)];
  const steep = k.compare("lt", run, rise);
  const [smaller, larger] = [k.select(steep, run, rise), k.select(steep, rise, run)];
  // Two infinities lie on the diagonal, and two zeros on the axis.
  const quotient = k.select(k.compare("eq", smaller, larger), 1, k.div(smaller, larger));
  const slope = k.select(k.compare("eq", larger, 0), smaller, quotient);

  const inOctant = oddSeries(k, slope, k.mul(slope, slope), forPrecision(x, ATAN));
  const inQuadrant = k.select(steep, k.sub(Math.PI / 2, inOctant), inOctant);
  const leftward = k.compare("lt", bitsOf(k, x), 0);
  return flipSign(k, k.select(leftward, k.sub(Math.PI, inQuadrant), inQuadrant), y);
}

function sinOfReduced(k: Builder, { quadrant, rest }: ReducedAngle): Vector {
  const square = k.mul(rest, rest);
  const sine = oddSeries(k, rest, square, forPrecision(rest, SIN));
  const cosine = polynomial(k, square, forPrecision(rest, COS));
  const even = k.compare("eq", k.op("and", quadrant, 1), 0);
  const lowerHalf = k.reinterpret(k.shift("left", quadrant, formatOf(rest).bits - 2), rest.type);
  return flipSign(k, k.select(even, sine, cosine), lowerHalf);
}
