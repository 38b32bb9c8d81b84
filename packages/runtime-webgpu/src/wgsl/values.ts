import { byteSize, type DType, isBigInteger, isFloat, isSigned, type Scalar } from "@rlx/ir";

/** How a shader holds an element. A narrow one is widened, and bool is 0 or 1. */
export type ValueType = "f32" | "i32" | "u32" | "vec2u";

export function typeOf(dtype: DType): ValueType {
  if (isFloat(dtype)) return "f32";
  if (isBigInteger(dtype)) return "vec2u";
  return isSigned(dtype) ? "i32" : "u32";
}

/** Rounds or wraps a value of the dtype's `ValueType` to the dtype. */
export function fit(dtype: DType, x: string): string {
  if (dtype === "f16") return `roundToF16(${x})`;
  if (dtype === "bf16") return `roundToBf16(${x})`;
  if (dtype === "bool") return `((${x}) & 1u)`;
  const spare = 32 - 8 * byteSize(dtype);
  if (spare <= 0) return x;
  return isSigned(dtype) ? `(((${x}) << ${spare}u) >> ${spare}u)` : `((${x}) & ${2 ** (32 - spare) - 1}u)`;
}

/** An element from the low bits of a word, or from both words of a 64-bit one. */
export function decode(dtype: DType, word: string): string {
  if (dtype === "f32") return `bitcast<f32>(${word})`;
  if (dtype === "f16") return `decodeF16(${word})`;
  if (dtype === "bf16") return `bitcast<f32>((${word}) << 16u)`;
  if (dtype === "bool") return `u32(((${word}) & 255u) != 0u)`;
  return fit(dtype, typeOf(dtype) === "i32" ? `i32(${word})` : word);
}

/** An element's bits in memory, with zeros above them. */
export function encode(dtype: DType, x: string): string {
  if (dtype === "f32") return `bits(${x})`;
  if (dtype === "f16") return `encodeF16(${x})`;
  if (dtype === "bf16") return `(bits(${x}) >> 16u)`;
  if (typeOf(dtype) !== "i32") return x;
  return `(u32(${x}) & ${2 ** (8 * byteSize(dtype)) - 1}u)`;
}

/** The words of a value as a shader holds it. */
export function wordsOf(dtype: DType, value: Scalar): number[] {
  if (isFloat(dtype)) return [...new Int32Array(Float32Array.of(Number(value)).buffer)];
  return isBigInteger(dtype) ? [...new Int32Array(BigInt64Array.of(BigInt(value)).buffer)] : [Number(value) | 0];
}

export function cast(from: DType, to: DType, x: string): string {
  if (from === to) return x;
  const [source, target] = [typeOf(from), typeOf(to)];
  if (to === "bool") return source === "f32" ? `u32(magnitude(${x}) != 0u)` : `u32(any(${x} != ${source}()))`;
  if (target === "f32") {
    const wide = source === "vec2u" ? from : source;
    return fit(to, source === "f32" ? x : `floatOf${wide.toUpperCase()}(${x})`);
  }
  if (source === "f32") {
    return byteSize(to) < 4 ? fit(to, `${target}(i32OfFloat(${x}))`) : `${to}OfFloat(${x})`;
  }
  if (target !== "vec2u") return fit(to, `${target}(${source === "vec2u" ? `${x}.x` : x})`);
  return source === "vec2u" ? x : source === "i32" ? `widen(${x})` : `vec2(${x}, 0u)`;
}
