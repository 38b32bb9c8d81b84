/**
 * IEEE arithmetic on top of WGSL's, which may flush subnormals, reassociate, and assume that nothing is NaN or infinite.
 * Tests go by the bits, and every result passes through `real`, so a compiler cannot reason across two operations.
 */
export const FLOATS = /* wgsl */ `
fn bits(x: f32) -> u32 { return bitcast<u32>(x); }

// The first uniform is 0, which the compiler cannot know.
fn real(word: u32) -> f32 { return bitcast<f32>(word + u32(sizes[0].x)); }

fn opaque(x: f32) -> f32 { return real(bits(x)); }

fn infinity() -> f32 { return real(0x7f800000u); }

fn notANumber() -> f32 { return real(0x7fc00000u); }

fn magnitude(x: f32) -> u32 { return bits(x) & 0x7fffffffu; }

fn signBit(x: f32) -> u32 { return bits(x) & 0x80000000u; }

fn isNan(x: f32) -> bool { return magnitude(x) > 0x7f800000u; }

fn isFinite(x: f32) -> bool { return magnitude(x) < 0x7f800000u; }

fn isNormal(x: f32) -> bool { return magnitude(x) - 0x00800000u < 0x7f000000u; }

// Zero, infinite or NaN.
fn isSpecial(x: f32) -> bool { return magnitude(x) - 1u >= 0x7f7fffffu; }

// From 2^-60 to 2^60, where no product or quotient of two leaves the normal range.
fn isModerate(x: f32) -> bool { return magnitude(x) - 0x21800000u < 0x3c000000u; }

fn negate(x: f32) -> f32 { return real(bits(x) ^ 0x80000000u); }

fn absolute(x: f32) -> f32 { return real(magnitude(x)); }

fn withSignOf(x: f32, other: f32) -> f32 { return real(magnitude(x) | signBit(other)); }

// Integers in the order of the floats. Both zeros are 0.
fn ordinal(x: f32) -> i32 { return select(i32(magnitude(x)), -i32(magnitude(x)), signBit(x) != 0u); }

fn areOrdered(a: f32, b: f32) -> bool { return max(magnitude(a), magnitude(b)) <= 0x7f800000u; }

fn equal(a: f32, b: f32) -> bool { return areOrdered(a, b) & (ordinal(a) == ordinal(b)); }

fn less(a: f32, b: f32) -> bool { return areOrdered(a, b) & (ordinal(a) < ordinal(b)); }

fn lessOrEqual(a: f32, b: f32) -> bool { return areOrdered(a, b) & (ordinal(a) <= ordinal(b)); }

// As ordinal, with -0 below 0.
fn strictOrdinal(x: f32) -> i32 { return i32(bits(x) ^ (u32(i32(bits(x)) >> 31u) >> 1u)); }

fn maximum(a: f32, b: f32) -> f32 {
  return real(select(bits(a), bits(b), isNan(b) | (!isNan(a) & (strictOrdinal(a) < strictOrdinal(b)))));
}

fn minimum(a: f32, b: f32) -> f32 {
  return real(select(bits(a), bits(b), isNan(b) | (!isNan(a) & (strictOrdinal(b) < strictOrdinal(a)))));
}

// The bits of |x|, or of 2^149 |x| for a subnormal.
fn normalBits(x: f32) -> u32 { return select(magnitude(x), bits(f32(i32(magnitude(x)))), magnitude(x) < 0x00800000u); }

// x = fraction(x) 2^exponent(x), with a fraction from 1 to 2 in magnitude. A special value is its own fraction.
fn fraction(x: f32) -> f32 {
  return real(select((normalBits(x) & 0x007fffffu) | 0x3f800000u | signBit(x), bits(x), isSpecial(x)));
}

fn exponent(x: f32) -> i32 { return i32(normalBits(x) >> 23u) - select(127, 276, magnitude(x) < 0x00800000u); }

// x 2^count for an x that is normal or special, rounded to a subnormal or to infinity if need be.
fn scaled(x: f32, count: i32) -> f32 {
  let field = i32(magnitude(x) >> 23u) + count;
  let mantissa = bits(x) & 0x007fffffu;
  var word = min((u32(clamp(field, 0, 255)) << 23u) | mantissa, 0x7f800000u);
  if (field <= 0) { word = u32(i32(round(real((u32(max(field + 149, 1)) << 23u) | mantissa)))); }
  return real(select(word | signBit(x), bits(x), isSpecial(x)));
}

// 2^149 x, for |x| below 2^-95.
fn inLeastUnits(x: f32) -> f32 {
  return real(signBit(x) | (normalBits(x) + select(149u << 23u, 0u, magnitude(x) < 0x00800000u)));
}

fn add(a: f32, b: f32) -> f32 {
  var sum = a + b;
  if ((magnitude(a) | magnitude(b)) - 1u < 0x0fffffffu) { sum = scaled(inLeastUnits(a) + inLeastUnits(b), -149); }
  return opaque(sum);
}

fn multiply(a: f32, b: f32) -> f32 {
  var product = opaque(a * b);
  if (!isNormal(product) & (min(magnitude(a), magnitude(b)) != 0u)) {
    product = scaled(fraction(a) * fraction(b), exponent(a) + exponent(b));
  }
  return product;
}

// total - a b with no rounding of the product, where the two are close. WGSL's fma need not be fused.
fn residual(total: f32, a: f32, b: f32) -> f32 {
  let high = vec2(real(bits(a) & 0xfffff000u), real(bits(b) & 0xfffff000u));
  let low = vec2(opaque(a - high.x), opaque(b - high.y));
  return opaque(opaque(opaque(total - high.x * high.y) - high.x * low.y) - low.x * high.y) - low.x * low.y;
}

// The hardware's quotient may be 2.5 ulp off, so that 6 / 3 need not be 2. One Newton step mends that.
fn divide(a: f32, b: f32) -> f32 {
  var pair = vec2(a, opaque(b));
  var count = 0;
  if (!(isModerate(a) & isModerate(b))) {
    pair = vec2(fraction(a), opaque(fraction(b)));
    count = exponent(a) - exponent(b);
  }
  var quotient = opaque(pair.x / pair.y);
  if (isNormal(quotient)) { quotient += residual(pair.x, quotient, pair.y) / pair.y; }
  if (count != 0) { quotient = scaled(quotient, count); }
  return opaque(quotient);
}

fn squareRoot(x: f32) -> f32 {
  let count = exponent(x);
  let reduced = fraction(x) * f32(1 + (count & 1));
  let guess = opaque(sqrt(reduced));
  let root = bits(guess + residual(reduced, guess, guess) / (guess + guess)) + (u32(count >> 1u) << 23u);
  return real(select(select(root, bits(x), isSpecial(x)), 0x7fc00000u, bits(x) > 0x80000000u));
}

// A subnormal becomes a normal number that rounds the same way.
fn unflushable(x: f32) -> f32 { return real(bits(x) | select(0u, 0x00800000u, magnitude(x) - 1u < 0x007fffffu)); }

// C's fmod, by long division of the mantissas.
fn remainder(a: f32, b: f32) -> f32 {
  if (!isFinite(a) | isNan(b) | (magnitude(b) == 0u)) { return notANumber(); }
  if (magnitude(a) < magnitude(b)) { return a; }
  let divisor = (normalBits(b) & 0x007fffffu) | 0x00800000u;
  var rest = ((normalBits(a) & 0x007fffffu) | 0x00800000u) % divisor;
  for (var gap = exponent(a) - exponent(b); gap > 0; gap -= 8) { rest = (rest << u32(min(gap, 8))) % divisor; }
  return withSignOf(scaled(f32(i32(rest)), exponent(b) - 23), a);
}

// The built-in packing functions may flush, round either way, and give anything on overflow.
fn roundToF16(x: f32) -> f32 {
  let size = magnitude(x);
  let normal = (size + 0xfffu + ((size >> 13u) & 1u)) & 0xffffe000u;
  let subnormal = bits(opaque(real(size) + 0.5) - 0.5);
  let rounded = select(select(normal, 0x7f800000u, normal >= 0x47800000u), subnormal, size < 0x38800000u);
  return real(select(rounded | signBit(x), 0x7fc00000u, isNan(x)));
}

fn encodeF16(x: f32) -> u32 {
  let size = magnitude(x);
  let normal = select((size >> 13u) - 0x1c000u, (size >> 13u) & 0x7fffu, size >= 0x7f800000u);
  return select(normal, bits(real(size) + 0.5) & 0x3ffu, size < 0x38800000u) | (signBit(x) >> 16u);
}

fn decodeF16(word: u32) -> f32 {
  let size = word & 0x7fffu;
  let normal = (size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u);
  return bitcast<f32>(select(normal, bits(f32(i32(size)) * 0x1p-24f), size < 0x400u) | ((word & 0x8000u) << 16u));
}

fn roundToBf16(x: f32) -> f32 {
  return real(select((bits(x) + 0x7fffu + ((bits(x) >> 16u) & 1u)) & 0xffff0000u, 0x7fc00000u, isNan(x)));
}

// A conversion may round either way, but both halves are exact and their sum rounds to nearest.
fn floatOfI32(x: i32) -> f32 { return opaque(opaque(f32(x >> 16u) * 65536.0) + f32(x & 0xffff)); }

fn floatOfU32(x: u32) -> f32 { return opaque(opaque(f32(i32(x >> 16u)) * 65536.0) + f32(i32(x & 0xffffu))); }

fn i32OfFloat(x: f32) -> i32 {
  let saturated = i32(0x7fffffffu + (signBit(x) >> 31u));
  return select(select(i32(x), saturated, magnitude(x) >= 0x4f000000u), 0, isNan(x));
}

fn u32OfFloat(x: f32) -> u32 {
  return select(select(u32(x), 0xffffffffu, bits(x) >= 0x4f800000u), 0u, bits(x) > 0x7f800000u);
}
`;
