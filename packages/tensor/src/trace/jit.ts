import { RlxError } from "@rlx/ir";
import { type Device, type DeviceTensor, type LoadedGraph, load, type Plan } from "@rlx/runtime";
import { defaultDevice, sharedDevice } from "../devices.ts";
import { Contents } from "../lazy/contents.ts";
import { attemptEarly, evaluateTogether } from "../lazy/evaluate.ts";
import { LazyNode } from "../lazy/node.ts";
import { Signature, SignatureCache } from "../signature.ts";
import { Tensor } from "../tensor.ts";
import { type TreeVisitor, visitTree } from "../tree.ts";
import { type Trace, trace } from "./trace.ts";
import { isTracing } from "./tracing.ts";

const TRACES_PER_FUNCTION = 128;

/** A function compiled by `jit`. */
export interface Jitted<Args extends unknown[], Result> {
  (...args: Args): Result;
  /** The kernels that a call with these arguments runs. */
  plan(...args: Args): Plan;
}

/**
 * Compiles a pure function over trees of tensors. It is traced once for each combination of tree structure, shapes,
 * dtypes and leaves that are not tensors, so a number that changes between calls should come as a rank-0 tensor.
 * Tensors that it captures are fixed at that moment. Called within another trace, it becomes part of that one.
 *
 * @example
 * const layer = jit((x: Tensor) => x.matmul(w).add(b).gelu());
 */
export function jit<Args extends unknown[], Result>(fn: (...args: Args) => Result): Jitted<Args, Result> {
  if (typeof fn !== "function") throw new RlxError(`jit: needs a function, but got ${typeof fn}`);
  const cache = new SignatureCache<Compiled>(TRACES_PER_FUNCTION);

  /** Undefined where the call is part of an enclosing trace. */
  function compile(args: Args, call: Call): Compiled | undefined {
    if (isTracing() || call.isTraced) return undefined;
    let compiled = cache.get(call.signature);
    if (!compiled) {
      const traced = trace("jit", fn, args);
      if (traced.captured.some((node) => node.isTraced)) return undefined;
      compiled = new Compiled(traced);
      cache.set(call.signature, compiled);
    }
    return compiled;
  }

  function jitted(...args: Args): Result {
    const call = new Call(args);
    const compiled = compile(args, call);
    const outputs = compiled?.run(call);
    return compiled && outputs ? (compiled.trace.resultFrom(outputs) as Result) : fn(...args);
  }

  function plan(...args: Args): Plan {
    const call = new Call(args);
    const compiled = compile(args, call);
    if (!compiled) throw new RlxError("jit: a call within another trace has no plan of its own");
    return compiled.programFor(compiled.placement(call) ?? defaultDevice()).plan;
  }

  return Object.assign(jitted, { plan });
}

/** The tensors among a call's arguments, and the cache key that the arguments make. */
class Call implements TreeVisitor {
  readonly signature = new Signature();
  readonly nodes: LazyNode[] = [];
  device: Device | undefined = undefined;
  isTraced = false;

  constructor(args: readonly unknown[]) {
    visitTree(args, this);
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

/** A trace, with its program for each device that it has run on. */
class Compiled {
  readonly trace: Trace;
  private readonly programs = new WeakMap<Device, LoadedGraph>();

  constructor(traced: Trace) {
    this.trace = traced;
  }

  placement(call: Call): Device | undefined {
    return sharedDevice("jit", call.device, this.trace.device);
  }

  programFor(device: Device): LoadedGraph {
    let program = this.programs.get(device);
    if (!program) {
      program = load(this.trace.graph, device);
      this.programs.set(device, program);
    }
    return program;
  }

  /** Undefined if the arguments cannot reach the device now, in which case the call has to stay lazy. */
  run(call: Call): Tensor[] | undefined {
    const { graph, captured } = this.trace;
    if (graph.outputs.length === 0) return [];
    const placement = this.placement(call);
    const device = placement ?? defaultDevice();
    const args = attemptEarly(() => gather(captured.length > 0 ? call.nodes.concat(captured) : call.nodes, device));
    if (!args) return undefined;
    return this.programFor(device)
      .runSync(args)
      .map(
        (result, i) =>
          new Tensor(LazyNode.holding(graph.outputs[i]!.shape, Contents.fromDevice(device, result), placement)),
      );
  }
}

function gather(nodes: readonly LazyNode[], device: Device): DeviceTensor[] {
  if (nodes.some((node) => !node.contents)) evaluateTogether(nodes, device);
  return nodes.map((node) => node.contents!.on(device));
}
