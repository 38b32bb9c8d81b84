import type { Builder, Vector } from "../vector/builder.ts";
import { expNonPositive } from "./exponential.ts";
import { abs, flipSign, polynomial } from "./floats.ts";

/**
 * The odds erf x / erfc x are w + w² OUTER(w), with w = x + x INNER(x). The two were fitted together, and give erf to
 * a relative error of 4.1e-8 for every x >= 0. All terms are positive, so nothing cancels.
 */
const INNER = [0.1283792, 0.88390464, 0.3940664, 0.12583297, 0.037239626, 0.0048217084, 0.00778435];
const OUTER = [0.30578023, 0.03940764, 0.001279061, 1.25722645e-5, 8.682521e-8];

/** erf x = x + x P(x²) on [0, 1], to a relative error of 1.4e-17. */
const NEAR_ZERO = [
  0.12837916709551256, -0.37612638903183343, 0.11283791670936864, -0.02686617064193088, 0.005223977596381233,
  -0.0008548325461951876, 0.00012055279622510985, -1.4924445243186658e-5, 1.6443854021161488e-6, -1.6181375400644235e-7,
  1.3603898739565698e-8, -7.581168272146205e-10,
];

/** erfc x = exp(-x²) P((x - 2) / (x + 2)) on [1, 6], to an absolute error of 2.5e-17. */
const TAIL = [
  0.2553956763105071, -0.42718584741394117, 0.24165819424108234, -0.07897858103660253, 0.0037328925024968066,
  0.006997464521288877, -0.0008471352172790412, -0.0009820554392691902, 4.3044748055539675e-5, 0.00017408524693745712,
  3.275105942013139e-5, -1.1927296322594156e-5,
];

/** From here on, erf rounds to 1 in both types. */
const SATURATION = 6;

export function erf(k: Builder, x: Vector): Vector {
  const magnitude = k.op("min", SATURATION, abs(k, x));
  return flipSign(k, x.type === "f32" ? erfFromOdds(k, magnitude) : erfInTwoRanges(k, magnitude), x);
}

/** One formula for the whole range. The last division damps the errors of the odds wherever those are large. */
function erfFromOdds(k: Builder, x: Vector): Vector {
  const w = k.multiplyAdd(x, polynomial(k, x, INNER), x);
  const odds = k.multiplyAdd(k.mul(w, w), polynomial(k, w, OUTER), w);
  return k.div(odds, k.add(odds, 1));
}

function erfInTwoRanges(k: Builder, x: Vector): Vector {
  const square = k.mul(x, x);
  const nearZero = k.multiplyAdd(x, polynomial(k, square, NEAR_ZERO), x);
  const scaledTail = polynomial(k, k.div(k.sub(x, 2), k.add(x, 2)), TAIL);
  const tail = k.mul(expNonPositive(k, k.sub(0, square), false), scaledTail);
  return k.select(k.compare("lt", x, 1), nearZero, k.sub(1, tail));
}
