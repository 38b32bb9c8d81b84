import { type Dim, DTypeError, describe, formatShape, RlxError, ShapeError, shape } from "@rlx/ir";
import { LazyNode } from "../lazy/node.ts";
import { nodeOf } from "../methods/base.ts";
import { checkFunction, checkOptions } from "../options.ts";
import type { Tensor } from "../tensor.ts";
import { nodesLike, onlyTensorsIn, withNodes } from "../tensor-trees.ts";
import { Closure, type Trace, trace } from "../trace/trace.ts";

// Each function is traced once, and becomes a subgraph of one op. Nothing is unrolled.

/** The options of `scan`. */
export interface ScanOptions {
  /** The number of steps. It is needed only where there are no sequences to tell it. */
  readonly length?: Dim;
  /** Runs from the last index to the first. The results keep the order of the sequences. */
  readonly reverse?: boolean;
}

const placeholderLike = (node: LazyNode): LazyNode => LazyNode.placeholder(node.shape);

function predicateOf(caller: string, role: string, tensor: Tensor): LazyNode {
  const node = nodeOf(caller, tensor);
  const problem = `${caller}: ${role} must be a rank-0 bool, got ${formatShape(node.shape)}`;
  if (node.shape.dtype !== "bool") throw new DTypeError(`${problem}; make one with a comparison such as gt`);
  if (node.shape.rank !== 0) throw new ShapeError(`${problem}; reduce it with any or all, or use where`);
  return node;
}

/**
 * A loop over the first axis of the tensors in `sequences`. Each step takes the carry and one slice of them, and gives
 * `[next carry, output]`. The result is `[last carry, outputs stacked]`. All three may be trees, or null.
 * @example const [total, running] = scan((sum, x) => [sum.add(x), sum], Tensor.zeros([]), xs);
 */
export function scan<Carry, Slice, Output>(
  step: (carry: Carry, slice: Slice) => readonly [NoInfer<Carry>, Output],
  initial: Carry,
  sequences: Slice,
  options?: ScanOptions,
): [carry: Carry, outputs: Output] {
  checkFunction("scan", step);
  checkOptions("scan", options, ["length", "reverse"]);
  const first = onlyTensorsIn("scan", "the carry", initial);
  const scanned = onlyTensorsIn("scan", "the sequences", sequences);
  const scalar = scanned.find((node) => node.shape.rank === 0);
  if (scalar) throw new ShapeError(`scan: a sequence must have an axis to scan, got ${formatShape(scalar.shape)}`);
  const { length = scanned[0]?.shape.dims[0], reverse = false } = options ?? {};
  if (length === undefined) throw new RlxError("scan: with no sequences, the options must give a length");

  const carries = first.map(placeholderLike);
  const slices = scanned.map((node) => LazyNode.placeholder(shape(node.shape.dims.slice(1), node.shape.dtype)));
  const body = trace(
    "scan",
    [...carries, ...slices],
    () => step(withNodes(initial, carries), withNodes(sequences, slices)),
    (pair) => {
      if (!Array.isArray(pair) || pair.length !== 2) {
        throw new RlxError(`scan: the step must return [carry, output], got ${describe(pair)}`);
      }
      return [
        ...nodesLike("scan", "the next carry", initial, pair[0]),
        ...onlyTensorsIn("scan", "the output", pair[1]),
      ];
    },
  );
  const closure = new Closure("scan", [body]);
  const counts = { carryCount: carries.length, sliceCount: slices.length };
  const op = { kind: "scan", body: closure.subgraphOf(body), ...counts, length, reverse } as const;
  return withNodes([initial, body.result[1]], closure.apply(op, [...first, ...scanned]), closure.device);
}

/**
 * Runs one of two functions on the operands, as a rank-0 bool tensor decides. Both must give trees of the same shapes.
 * @example cond(x.sum().gt(0), (y) => y.sqrt(), (y) => y.neg(), x)
 */
export function cond<Operands extends unknown[], Result>(
  predicate: Tensor | boolean,
  whenTrue: (...operands: Operands) => Result,
  whenFalse: (...operands: Operands) => NoInfer<Result>,
  ...operands: Operands
): Result {
  checkFunction("cond", whenTrue);
  checkFunction("cond", whenFalse);
  if (typeof predicate === "boolean") return (predicate ? whenTrue : whenFalse)(...operands);
  const choice = predicateOf("cond", "the predicate", predicate);
  const first = trace(
    "cond",
    [],
    () => whenTrue(...operands),
    (result) => onlyTensorsIn("cond", "the true branch's result", result),
  );
  const second = trace(
    "cond",
    [],
    () => whenFalse(...operands),
    (result) => nodesLike("cond", "the false branch's result", first.result, result),
  );
  const closure = new Closure("cond", [first, second]);
  const op = { kind: "cond", whenTrue: closure.subgraphOf(first), whenFalse: closure.subgraphOf(second) } as const;
  return withNodes(first.result, closure.apply(op, [choice]), closure.device);
}

/**
 * Applies `body` to a tree for as long as `condition` gives a true rank-0 bool. It has forward derivatives only.
 * @example whileLoop((x) => x.lt(100), (x) => x.mul(2), Tensor.from(1))
 */
export function whileLoop<Carry>(
  condition: (carry: Carry) => Tensor,
  body: (carry: Carry) => NoInfer<Carry>,
  initial: Carry,
): Carry {
  checkFunction("whileLoop", condition);
  checkFunction("whileLoop", body);
  const first = onlyTensorsIn("whileLoop", "the carry", initial);
  const traceOnCarry = <Result>(fn: (carry: Carry) => Result, outputsOf: (result: Result) => LazyNode[]): Trace => {
    const carries = first.map(placeholderLike);
    return trace("whileLoop", carries, () => fn(withNodes(initial, carries)), outputsOf);
  };
  const test = traceOnCarry(condition, (result) => [predicateOf("whileLoop", "the condition", result)]);
  const step = traceOnCarry(body, (result) => nodesLike("whileLoop", "the next carry", initial, result));
  const closure = new Closure("whileLoop", [test, step]);
  const subgraphs = { condition: closure.subgraphOf(test), body: closure.subgraphOf(step) };
  const op = { kind: "whileLoop", ...subgraphs, carryCount: first.length } as const;
  return withNodes(initial, closure.apply(op, first), closure.device);
}
