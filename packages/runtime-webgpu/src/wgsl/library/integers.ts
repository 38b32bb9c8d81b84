/** The integer operations that WGSL lacks. A 64-bit integer is a `vec2u` with its low word first. */
export const INTEGERS = /* wgsl */ `
fn power32(base: u32, count: u32) -> u32 {
  var product = 1u;
  var square = base;
  for (var rest = count; rest != 0u; rest >>= 1u) {
    product *= select(1u, square, (rest & 1u) == 1u);
    square *= square;
  }
  return product;
}

fn signedPower32(base: i32, count: i32) -> i32 {
  return select(i32(power32(u32(base), u32(count))), 0, (count < 0) & (base != 1) & (base != -1));
}

fn add64(a: vec2u, b: vec2u) -> vec2u { return vec2(a.x + b.x, a.y + b.y + u32(a.x + b.x < a.x)); }

fn subtract64(a: vec2u, b: vec2u) -> vec2u { return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }

fn isNegative64(x: vec2u) -> bool { return x.y >= 0x80000000u; }

fn negateIf64(x: vec2u, negates: bool) -> vec2u { return select(x, subtract64(vec2u(), x), negates); }

fn absolute64(x: vec2u) -> vec2u { return negateIf64(x, isNegative64(x)); }

fn widen(x: i32) -> vec2u { return vec2(u32(x), u32(x >> 31u)); }

fn less64(a: vec2u, b: vec2u) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }

fn signedLess64(a: vec2u, b: vec2u) -> bool { return (i32(a.y) < i32(b.y)) | ((a.y == b.y) & (a.x < b.x)); }

fn multiplyWide(a: u32, b: u32) -> vec2u {
  let first = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return vec2(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn multiply64(a: vec2u, b: vec2u) -> vec2u { return multiplyWide(a.x, b.x) + vec2(0u, a.x * b.y + a.y * b.x); }

fn shiftLeft64(x: vec2u, count: vec2u) -> vec2u {
  let n = count.x & 31u;
  let near = vec2(x.x << n, (x.y << n) | ((x.x >> 1u) >> (31u - n)));
  return select(select(near, vec2(0u, near.x), count.x >= 32u), vec2u(), (count.x >= 64u) | (count.y != 0u));
}

fn shiftRight64(x: vec2u, count: vec2u) -> vec2u {
  let n = count.x & 31u;
  let near = vec2((x.x >> n) | ((x.y << 1u) << (31u - n)), x.y >> n);
  return select(select(near, vec2(near.y, 0u), count.x >= 32u), vec2u(), (count.x >= 64u) | (count.y != 0u));
}

fn signedShiftRight64(x: vec2u, count: vec2u) -> vec2u {
  let signs = vec2(u32(i32(x.y) >> 31u));
  return shiftRight64(x ^ signs, count) ^ signs;
}

// The quotient, then the remainder.
fn divide64(a: vec2u, b: vec2u) -> vec4u {
  if ((a.y | b.y) == 0u) { return vec4(a.x / b.x, 0u, a.x % b.x, 0u); }
  var quotient = a;
  var rest = vec2u();
  for (var i = 0; i < 64; i++) {
    let carries = isNegative64(rest);
    rest = (rest << vec2(1u)) | vec2(quotient.y >> 31u, rest.x >> 31u);
    let fits = carries | !less64(rest, b);
    quotient = (quotient << vec2(1u)) | vec2(u32(fits), quotient.x >> 31u);
    rest = select(rest, subtract64(rest, b), fits);
  }
  return vec4(quotient, rest);
}

fn signedDivide64(a: vec2u, b: vec2u) -> vec4u {
  let both = divide64(absolute64(a), absolute64(b));
  return vec4(negateIf64(both.xy, isNegative64(a ^ b)), negateIf64(both.zw, isNegative64(a)));
}

fn power64(base: vec2u, count: vec2u) -> vec2u {
  var product = vec2(1u, 0u);
  var square = base;
  for (var rest = count; (rest.x | rest.y) != 0u; rest = shiftRight64(rest, vec2(1u, 0u))) {
    product = select(product, multiply64(product, square), (rest.x & 1u) == 1u);
    square = multiply64(square, square);
  }
  return product;
}

fn signedPower64(base: vec2u, count: vec2u) -> vec2u {
  return select(power64(base, count), vec2u(), isNegative64(count) & any(absolute64(base) != vec2(1u, 0u)));
}

fn floatOfU64(x: vec2u) -> f32 {
  // The top 32 bits, of which the last also stands for all those below, round as the whole does.
  let dropped = firstLeadingBit(x.y) + 1u;
  let sticky = u32(shiftLeft64(x, vec2(32u - dropped, 0u)).x != 0u);
  return real(bits(floatOfU32(shiftRight64(x, vec2(dropped, 0u)).x | sticky)) + (dropped << 23u));
}

fn floatOfI64(x: vec2u) -> f32 { return real(bits(floatOfU64(absolute64(x))) | (x.y & 0x80000000u)); }

// The whole part of |x|, if that is below 2^64.
fn wholePart(x: f32) -> vec2u {
  let mantissa = vec2(0u, (bits(x) << 8u) | 0x80000000u);
  return shiftRight64(mantissa, vec2(190u - (magnitude(x) >> 23u), 0u));
}

fn u64OfFloat(x: f32) -> vec2u {
  return select(select(wholePart(x), vec2(0xffffffffu), bits(x) >= 0x5f800000u), vec2u(), bits(x) > 0x7f800000u);
}

fn i64OfFloat(x: f32) -> vec2u {
  let saturated = select(vec2(0xffffffffu, 0x7fffffffu), vec2(0u, 0x80000000u), signBit(x) != 0u);
  let whole = select(negateIf64(wholePart(x), signBit(x) != 0u), saturated, magnitude(x) >= 0x5f000000u);
  return select(whole, vec2u(), isNan(x));
}
`;
