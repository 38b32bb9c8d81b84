import {
  type Dim,
  type DType,
  dims,
  elementCount,
  evaluate,
  isElementwise,
  type PrimitiveOp,
  type Shape,
  type StoredTensor,
} from "@rlx/ir";
import type { Symbols } from "./symbols.ts";
import type { Element, Term } from "./term.ts";

/** The longest list whose elements are followed one by one. */
export const MOST_SIZES = 128;

/** The dtypes that hold any size exactly, short of 2^24 for f32. */
const WIDE: readonly DType[] = ["i32", "i64", "f32", "f64"];

/** The elements of a short tensor of whole numbers, if they are known. */
export function elementsOf({ recipe, shape }: Term): readonly Element[] | undefined {
  if (recipe.kind === "sizes") return recipe.elements;
  if (recipe.kind !== "data" || shape.numElements! > MOST_SIZES) return undefined;
  if (shape.dtype !== "bool" && !WIDE.includes(shape.dtype)) return undefined;
  const values = [...recipe.tensor.storage];
  if (values.some((value) => typeof value === "number" && !Number.isSafeInteger(value))) return undefined;
  return values.map((value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value));
}

interface List {
  readonly sizes: readonly number[];
  readonly elements: readonly Element[];
}

/** Applies an op that only moves elements, by applying it to their numbers. */
function move(op: PrimitiveOp, lists: readonly List[], indices: readonly StoredTensor[] = []): Element[] {
  let next = 0;
  const numbered = lists.map(
    ({ sizes }): StoredTensor => ({
      dtype: "i32",
      shape: sizes,
      storage: Int32Array.from({ length: elementCount(sizes) }, () => next++),
    }),
  );
  const all = lists.flatMap(({ elements }) => elements);
  return Array.from(evaluate(op, [...numbered, ...indices])[0]!.storage as Int32Array, (n) => all[n]!);
}

function quotient(symbols: Symbols, a: Dim, b: Dim, dtype: DType): Dim | undefined {
  if (typeof b !== "number") return symbols.atMost(1, b) ? dims.divideExactly(a, b) : undefined;
  const exact = dims.divideExactly(a, b);
  if (exact !== undefined || dtype[0] === "f" || b < 1) return exact;
  // Integer division truncates.
  return symbols.atMost(0, a) ? dims.floorDiv(a, b) : dims.mul(dims.floorDiv(dims.mul(a, -1), b), -1);
}

function scalar(symbols: Symbols, op: PrimitiveOp, [a, b]: readonly [Dim, Dim], dtype: DType): Dim | undefined {
  switch (op.kind) {
    case "add":
    case "sub":
    case "mul":
      return dims[op.kind](a, b);
    case "neg":
      return dims.mul(a, -1);
    case "abs":
      return symbols.atMost(0, a) ? a : dims.mul(a, -1);
    case "floor":
    case "ceil":
    case "round":
      return a;
    case "div":
      return quotient(symbols, a, b, dtype);
    case "rem": {
      const whole = quotient(symbols, a, b, "i64");
      return whole === undefined ? undefined : dims.sub(a, dims.mul(whole, b));
    }
    case "minimum":
      return typeof a === "number" ? symbols.min(b, a) : symbols.min(a, b);
    case "maximum":
      return typeof a === "number" ? symbols.max(b, a) : symbols.max(a, b);
    case "eq":
      return Number(symbols.equal(a, b, typeof a !== "number" && typeof b !== "number"));
    case "ne":
      return Number(!symbols.equal(a, b, typeof a !== "number" && typeof b !== "number"));
    case "le":
      return Number(symbols.atMost(a, b, typeof a === "number"));
    case "lt":
      return Number(!symbols.atMost(b, a, typeof a !== "number"));
    case "cast":
      if (op.dtype === "bool") return Number(!symbols.equal(a, 0, false));
      return WIDE.includes(op.dtype) ? a : undefined;
    default:
      return undefined;
  }
}

const MOVES: readonly string[] = ["concat", "slice", "transpose", "expand", "pad"];
const REDUCERS = { sum: "add", prod: "mul", max: "maximum", min: "minimum" } as const;

/** What a primitive makes of lists of sizes, where that is a list of sizes again. */
export function foldSizes(
  symbols: Symbols,
  op: PrimitiveOp,
  inputs: readonly Term[],
  result: Shape,
): readonly Element[] | undefined {
  const lists = inputs.map((input) => ({ sizes: input.dims as number[], elements: elementsOf(input)! }));
  if (op.kind === "reshape") return lists[0]!.elements;
  if (op.kind === "slice" && op.starts.some((start) => typeof start !== "number")) return undefined;
  if (op.kind === "pad" && op.before.some((width) => typeof width !== "number")) return undefined;
  if (MOVES.includes(op.kind)) return move(op, lists);
  if (op.kind === "gatherAlong") {
    const indices = inputs.slice(1).flatMap(({ recipe }) => (recipe.kind === "data" ? [recipe.tensor] : []));
    return indices.length === op.axes.length ? move(op, lists.slice(0, 1), indices) : undefined;
  }
  const spread = (list: List): Element[] => move({ kind: "expand", dims: result.dims }, [list]);
  if (op.kind === "where") {
    const [conditions, a, b] = lists.map(spread);
    return conditions!.map((holds, n) => (holds ? a! : b!)[n]!);
  }

  if (lists.some(({ elements }) => elements.some((element) => typeof element === "bigint"))) return undefined;
  if (op.kind === "reduce") {
    if (result.numElements !== 1) return undefined;
    const step = { kind: REDUCERS[op.reduction] };
    return [(lists[0]!.elements as Dim[]).reduce((a, b) => scalar(symbols, step, [a, b], result.dtype)!)];
  }
  if (!isElementwise(op)) return undefined;
  const [a, b] = lists.map(spread) as Dim[][];
  const elements = a!.map((own, n) => scalar(symbols, op, [own, b?.[n] ?? 0], result.dtype));
  return elements.includes(undefined) ? undefined : (elements as Dim[]);
}
