import { RlxError } from "@rlx/ir";
import type { Device, Plan } from "@rlx/runtime";
import { defaultDevice, sharedDevice } from "../devices.ts";
import { LazyNode } from "../lazy/node.ts";
import { argumentPlaces, checkFunction, checkOptions, requireArguments } from "../options.ts";
import { Signature, SignatureCache } from "../signature.ts";
import { Tensor } from "../tensor.ts";
import { withNodes } from "../tensor-trees.ts";
import { mapLeaves, type TreeVisitor, visitTree } from "../tree.ts";
import { Compiled } from "./compiled.ts";
import { hastenedIn, record, type Trace, toTrace } from "./trace.ts";
import { isTracing, withFixedScalars } from "./tracing.ts";

const TRACES_PER_FUNCTION = 128;

/** A function compiled by `jit`. */
export interface Jitted<Args extends unknown[], Result> {
  (...args: Args): Result;
  /** The kernels that a call with these arguments runs. */
  plan(...args: Args): Plan;
}

/** The options of `jit`. */
export interface JitOptions {
  /**
   * The positions of arguments whose memory the results may take. Their tensors cannot be used after the call. No
   * other tensor or array changes: memory that anything else can still see is left alone.
   */
  readonly donate?: number | readonly number[];
}

/** A function for one kind of arguments. */
interface Entry extends Trace {
  readonly compiled: Compiled;
  /** The function's result, with `OUTPUT` in place of each tensor, so that it keeps no data alive. */
  readonly template: unknown;
}

const OUTPUT = Symbol("output");

/**
 * Compiles a pure function over trees of tensors. It is traced once for each combination of tree structure, shapes,
 * dtypes and leaves that are not tensors, so a number that changes between calls should come as a rank-0 tensor.
 * Tensors that it captures are fixed at that moment. Called within another trace, it becomes part of that one.
 *
 * @example
 * const layer = jit((x: Tensor) => x.matmul(w).add(b).gelu());
 */
export function jit<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  options?: JitOptions,
): Jitted<Args, Result> {
  checkFunction("jit", fn);
  checkOptions("jit", options, ["donate"]);
  const donate = argumentPlaces("jit", "donate", options?.donate ?? []);
  const cache = new SignatureCache<Entry>(TRACES_PER_FUNCTION);

  /** Undefined where the call is part of an enclosing trace. */
  function compile(args: Args, call: Call): Entry | undefined {
    if (isTracing() || call.isTraced) return undefined;
    let entry = cache.get(call.signature);
    if (!entry) {
      entry = withFixedScalars(() => entryFor(fn, args, call));
      if (entry.captured.some((node) => node.isTraced)) return undefined;
      cache.set(call.signature, entry);
    }
    return entry;
  }

  function jitted(...args: Args): Result {
    requireArguments("jit", "donate", donate, args.length);
    const call = new Call(args, donate);
    const entry = compile(args, call);
    if (!entry) return fn(...args);
    const { captured, compiled, device, template } = entry;
    const nodes = captured.length > 0 ? call.nodes.concat(captured) : call.nodes;
    const outputs = compiled.run(nodes, sharedDevice("jit", call.device, device), call.donatedPlaces);
    for (const tensor of call.donated) tensor.giveUp();
    let next = 0;
    return mapLeaves(template, (leaf) => (leaf === OUTPUT ? outputs[next++] : leaf)) as Result;
  }

  function plan(...args: Args): Plan {
    const call = new Call(args, []);
    const entry = compile(args, call);
    if (!entry) throw new RlxError("jit: a call within another trace has no plan of its own");
    return entry.compiled.programFor(sharedDevice("jit", call.device, entry.device) ?? defaultDevice()).plan;
  }

  return Object.assign(jitted, { plan });
}

function entryFor<Args extends unknown[]>(fn: (...args: Args) => unknown, args: Args, call: Call): Entry {
  const inputs = call.nodes.map(({ shape }) => LazyNode.placeholder(shape));
  const recording = record("jit", inputs, () => fn(...withNodes(args, inputs)));
  const traced = toTrace(fn.name || "jit", recording, hastenedIn(recording));
  const template = mapLeaves(recording.result, (leaf) => (leaf instanceof Tensor ? OUTPUT : leaf));
  return { ...traced, compiled: new Compiled(traced.graph), template };
}

/** The tensors among a call's arguments, and the cache key that the arguments make. */
class Call implements TreeVisitor {
  readonly signature = new Signature();
  readonly nodes: LazyNode[] = [];
  readonly donated: Tensor[] = [];
  /** Where those are among the nodes. */
  readonly donatedPlaces: number[] = [];
  device: Device | undefined = undefined;
  isTraced = false;
  private isDonating = false;

  constructor(args: readonly unknown[], donate: readonly number[]) {
    for (let n = 0; n < args.length; n++) {
      this.isDonating = donate.includes(n);
      visitTree(args[n], this);
    }
  }

  array(length: number): void {
    this.signature.text("[");
    this.signature.integer(length);
  }

  object(keys: readonly string[]): void {
    this.signature.text("{");
    this.signature.integer(keys.length);
    for (const key of keys) this.signature.text(key);
  }

  leaf(value: unknown): void {
    if (value instanceof Tensor) {
      const { node } = value;
      if (this.isDonating) {
        this.donated.push(value);
        this.donatedPlaces.push(this.nodes.length);
      }
      this.nodes.push(node);
      this.isTraced ||= node.isTraced;
      this.device = sharedDevice("jit", this.device, node.device);
      this.signature.shape(node.shape.dtype, node.shape.dims);
    } else if (ArrayBuffer.isView(value)) {
      // By identity, an array that was changed in place would silently get the answer for its old elements.
      throw new RlxError(`jit: an argument is a ${value.constructor.name}; pass it as a tensor, with Tensor.from`);
    } else {
      this.signature.text("=");
      this.signature.value(value);
    }
  }
}
