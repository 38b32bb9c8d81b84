/** Horner's rule, with the constant term first. */
const polynomial = (x: string, coefficients: readonly number[]): string =>
  coefficients.map((value) => value.toExponential()).reduceRight((sum, next) => `fma(${sum}, ${x}, ${next})`);

const series = (count: number, term: (n: number) => number): number[] =>
  Array.from({ length: count }, (_, n) => term(n));
const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/** Taylor series, each cut where the next term is below 1e-8 of the result. */
const EXPM1 = series(7, (n) => 1 / factorial(n + 2));
const ATANH = series(5, (n) => 2 / (2 * n + 3));
const SIN = series(4, (n) => (-1) ** (n + 1) / factorial(2 * n + 3));
const COS = series(6, (n) => (-1) ** n / factorial(2 * n));
const ATAN = series(9, (n) => (-1) ** (n + 1) / (2 * n + 3));

/** The odds erf x / erfc x are w + w² OUTER(w), with w = x + x INNER(x). It is the fit that the CPU uses. */
const ERF_INNER = [0.1283792, 0.88390464, 0.3940664, 0.12583297, 0.037239626, 0.0048217084, 0.00778435];
const ERF_OUTER = [0.30578023, 0.03940764, 0.001279061, 1.25722645e-5, 8.682521e-8];

/** ln 2 in two pieces. The first has 15 bits, so its product with any exponent is exact. */
const LN2_HIGH = 0.693145751953125;
const LN2_LOW = Math.LN2 - LN2_HIGH;

/**
 * The maths functions. WGSL's own are too loose to use: `sin` may be 2^-11 off and is undefined beyond π, `atan2` may be
 * 4,096 ulp off, `tanh` may overflow, and `pow` takes no negative base.
 */
export const FUNCTIONS = /* wgsl */ `
// high + low = n ln 2 + r. Returns e^r - 1 and n.
fn expParts(high: f32, low: f32) -> vec2f {
  let count = round(high * ${Math.LOG2E});
  let r = opaque(opaque(high - count * ${LN2_HIGH}) + opaque(low - count * ${LN2_LOW}));
  return vec2(opaque(fma(r * r, ${polynomial("r", EXPM1)}, r)), count);
}

// x within ±limit, which is given by its bits. NaN becomes a number too.
fn limited(x: f32, limit: u32) -> f32 { return real(min(magnitude(x), limit) | signBit(x)); }

fn expOfPair(high: f32, low: f32) -> f32 {
  let parts = expParts(limited(high, bits(110.0)), low);
  return scaled(1.0 + parts.x, i32(parts.y));
}

fn exponential(x: f32) -> f32 { return select(expOfPair(x, 0.0), x, isNan(x)); }

fn expMinusOne(x: f32) -> f32 {
  let parts = expParts(limited(x, select(bits(89.0), bits(30.0), signBit(x) != 0u)), 0.0);
  // 2^n may overflow where the result does not, so this works out half the result.
  let power = real(u32(i32(parts.y) + 126) << 23u);
  let halved = opaque(fma(power, parts.x, opaque(power - 0.5)));
  return select(halved + halved, x, isNan(x) | (magnitude(x) < 0x33000000u));
}

fn hyperbolicTangent(x: f32) -> f32 {
  let grown = opaque(expMinusOne(2.0 * limited(absolute(x), bits(10.0))));
  return select(withSignOf(grown / (grown + 2.0), x), x, isNan(x) | (magnitude(x) < 0x39000000u));
}

fn errorFunction(x: f32) -> f32 {
  let size = limited(absolute(x), bits(6.0));
  let w = opaque(fma(size, ${polynomial("size", ERF_INNER)}, size));
  let odds = opaque(fma(w * w, ${polynomial("w", ERF_OUTER)}, w));
  if (magnitude(x) < 0x0d000000u) { return multiply(x, ${2 / Math.sqrt(Math.PI)}); }
  return select(withSignOf(odds / (odds + 1.0), x), x, isNan(x));
}

// |x| = 2^n (1 + f), with 1 + f between √½ and √2. Returns f and n.
fn logParts(x: f32) -> vec2f {
  let mantissa = absolute(fraction(x));
  let isLarge = mantissa > ${Math.SQRT2};
  return vec2(opaque(select(mantissa, 0.5 * mantissa, isLarge) - 1.0), f32(exponent(x) + i32(isLarge)));
}

fn logarithm(x: f32) -> f32 {
  let parts = logParts(x);
  let f = parts.x;
  let s = f / opaque(2.0 + f);
  let square = s * s;
  // log(1 + f) = 2 atanh s, and 2s = f - sf keeps the rounding of s out of the leading term.
  let nearOne = opaque(fma(s, opaque(square * ${polynomial("square", ATANH)} - f), f));
  let ordinary = bits(fma(parts.y, ${Math.LN2}, nearOne));
  let special = select(select(0x7fc00000u, bits(x), bits(x) == 0x7f800000u), 0xff800000u, magnitude(x) == 0u);
  return real(select(ordinary, special, isSpecial(x) | (signBit(x) != 0u)));
}

fn logOfOnePlus(x: f32) -> f32 {
  let sum = opaque(x + 1.0);
  let lost = opaque(x - opaque(sum - 1.0)) / sum;
  return select(logarithm(sum) + select(0.0, lost, isModerate(sum)), x, magnitude(x) < 0x33000000u);
}

// a + b and what its rounding lost, where |a| >= |b| or a is 0.
fn exactSum(a: f32, b: f32) -> vec2f {
  let sum = opaque(a + b);
  return vec2(sum, opaque(b - opaque(sum - a)));
}

// log |x| to about 30 bits, as two floats.
fn logAsPair(x: f32) -> vec2f {
  let parts = logParts(x);
  let divisor = exactSum(2.0, parts.x);
  let s = opaque(parts.x / divisor.x);
  let low = (residual(parts.x, s, divisor.x) - s * divisor.y) / divisor.x;
  let square = s * s;
  let tail = opaque(s * square * ${polynomial("square", ATANH)} + 2.0 * low * (1.0 + square));
  let lead = exactSum(opaque(parts.y * ${LN2_HIGH}), 2.0 * s);
  return exactSum(lead.x, opaque(tail + opaque(lead.y + parts.y * ${LN2_LOW})));
}

// C's pow. exp(y log x) loses as many bits as y log x has before the point, so it is worked out with spare ones.
fn power(x: f32, y: f32) -> f32 {
  if ((bits(x) == 0x3f800000u) | (magnitude(y) == 0u)) { return 1.0; }
  if (!areOrdered(x, y)) { return notANumber(); }
  // Beyond this an exponent is even, and acts like infinity on every base but ±1.
  let capped = limited(unflushable(y), bits(0x1p40f));
  let isWhole = trunc(capped) == capped;
  if (isWhole & (capped > 0.0) & (capped <= 8.0)) {
    var product = x;
    for (var i = 1; i < i32(capped); i++) { product = multiply(product, x); }
    return product;
  }
  var size = real(select(0u, 0x7f800000u, (magnitude(x) == 0u) == (signBit(y) != 0u)));
  if (!isSpecial(x)) {
    if ((signBit(x) != 0u) & !isWhole) { return notANumber(); }
    let pair = logAsPair(x);
    let high = opaque(capped * pair.x);
    size = expOfPair(high, select(0.0, capped * pair.y - residual(high, capped, pair.x), abs(high) < 110.0));
  }
  return real(bits(size) | select(0u, signBit(x), isWhole & (fract(capped * 0.5) != 0.0)));
}

// 32 bits of 2 / π. Place 32 is the first after the point.
fn twoOverPi(place: u32) -> u32 {
  var words = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);
  return (words[place >> 5u] << (place & 31u)) | ((words[(place >> 5u) + 1u] >> 1u) >> (31u - (place & 31u)));
}

// sin(|x| + turns π / 2). The angle is reduced in integers, which is exact for every float.
fn shiftedSine(x: f32, turns: u32) -> f32 {
  var quadrant = turns;
  var r = absolute(x);
  if (magnitude(x) > 0x3f490000u) {
    let mantissa = (bits(x) & 0x007fffffu) | 0x00800000u;
    // Earlier bits of 2 / π only add whole circles. The product has two bits before its point.
    let place = (magnitude(x) >> 23u) - 120u;
    let lowest = vec2(multiplyWide(mantissa, twoOverPi(place + 64u)).y, mantissa * twoOverPi(place));
    let product = add64(multiplyWide(mantissa, twoOverPi(place + 32u)), lowest);
    quadrant += (product.y + 0x20000000u) >> 30u;
    r = floatOfI64(shiftLeft64(product, vec2(2u, 0u))) * ${(Math.PI / 2) * 2 ** -64};
  }
  let square = r * r;
  let odd = fma(r * square, ${polynomial("square", SIN)}, r);
  let value = select(odd, ${polynomial("square", COS)}, (quadrant & 1u) == 1u);
  return real(select(0x7fc00000u, bits(value) ^ ((quadrant & 2u) << 30u), isFinite(x)));
}

fn sine(x: f32) -> f32 { return real(select(bits(shiftedSine(x, 0u)) ^ signBit(x), bits(x), magnitude(x) < 0x39000000u)); }

// C's atan2: the angle within the first octant, mirrored into the right one.
fn angle(y: f32, x: f32) -> f32 {
  let smaller = min(magnitude(x), magnitude(y));
  let larger = max(magnitude(x), magnitude(y));
  // Two infinities lie on the diagonal, and two zeros on the axis.
  let slope = select(divide(real(smaller), real(larger)), f32(larger != 0u), smaller == larger);
  let isHigh = slope > ${Math.SQRT2 - 1};
  let t = select(slope, (slope - 1.0) / (slope + 1.0), isHigh);
  let square = t * t;
  var turned = opaque(fma(t * square, ${polynomial("square", ATAN)}, t)) + select(0.0, ${Math.PI / 4}, isHigh);
  turned = opaque(select(turned, slope, bits(slope) < 0x39000000u));
  turned = opaque(select(turned, ${Math.PI / 2} - turned, magnitude(y) > magnitude(x)));
  turned = select(turned, ${Math.PI} - turned, signBit(x) != 0u);
  return select(notANumber(), withSignOf(turned, y), areOrdered(x, y));
}

// The hardware's exp for a softmax, where x is at most 0, or NaN. Its error only grows as the weight vanishes.
fn softmaxWeight(x: f32) -> f32 { return select(select(exp(x), 0.0, magnitude(x) > bits(87.0)), x, isNan(x)); }
`;
