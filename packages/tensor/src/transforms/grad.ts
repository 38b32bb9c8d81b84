import {
  buildGradient,
  describe,
  type Graph,
  type Program,
  parametersOf,
  programOf,
  RlxError,
  requireLoss,
  subgraph,
} from "@rlx/ir";
import { sharedDevice } from "../devices.ts";
import { lazy } from "../lazy/builder.ts";
import { ancestry, type LazyNode } from "../lazy/node.ts";
import { describeNode } from "../lazy/schedule.ts";
import { standIn } from "../lazy/stand-ins.ts";
import { checkFunction, checkOptions } from "../options.ts";
import { Signature, SignatureCache } from "../signature.ts";
import { Tensor } from "../tensor.ts";
import { nodesIn, tensorsOf, withNodes, withTensors } from "../tensor-trees.ts";
import { Compiled } from "../trace/compiled.ts";
import { hasten, type Recording, record, toTrace } from "../trace/trace.ts";
import { isTracing } from "../trace/tracing.ts";
import { type Argnums, Choice, type Chosen } from "./arguments.ts";

/** The options of `grad` and `valueAndGrad`. */
export interface GradOptions<N extends Argnums = Argnums> {
  /** The first argument unless told. With a list of positions, the gradients come as a list too. */
  readonly argnums?: N;
  /** Says that the function returns `[loss, aux]`, where `aux` is any tree. It is passed on, not differentiated. */
  readonly hasAux?: boolean;
}

type Plain<N extends Argnums> = GradOptions<N> & { readonly hasAux?: false };
type WithAux<N extends Argnums> = GradOptions<N> & { readonly hasAux: true };

const MOST_GRADIENTS = 128;

/** By structure and not by function, since a loop often makes its closure anew in each step. */
const gradients = new SignatureCache<Compiled>(MOST_GRADIENTS);

/**
 * The function that gives the gradient of a float scalar, as a tree like the argument. With `hasAux` it gives
 * `[gradients, aux]`.
 * @example grad((x: Tensor) => x.square().sum())(Tensor.from([1, 2])) // [2, 4]
 */
export function grad<Args extends unknown[] = Tensor[], const N extends Argnums = 0>(
  fn: (...args: Args) => Tensor,
  options?: Plain<N>,
): (...args: Args) => Chosen<Args, N>;
export function grad<Aux, Args extends unknown[] = Tensor[], const N extends Argnums = 0>(
  fn: (...args: Args) => readonly [Tensor, Aux],
  options: WithAux<N>,
): (...args: Args) => [Chosen<Args, N>, Aux];
export function grad(fn: (...args: unknown[]) => unknown, options?: GradOptions): (...args: unknown[]) => unknown {
  const both = differentiated("grad", fn, options);
  return (...args) => {
    const [result, gradient] = both(...args);
    return options?.hasAux ? [gradient, (result as unknown[])[1]] : gradient;
  };
}

/** Like `grad`, but the function gives `[value, gradients]`. With `hasAux` the value is `[loss, aux]`. */
export function valueAndGrad<Args extends unknown[] = Tensor[], const N extends Argnums = 0>(
  fn: (...args: Args) => Tensor,
  options?: Plain<N>,
): (...args: Args) => [Tensor, Chosen<Args, N>];
export function valueAndGrad<Aux, Args extends unknown[] = Tensor[], const N extends Argnums = 0>(
  fn: (...args: Args) => readonly [Tensor, Aux],
  options: WithAux<N>,
): (...args: Args) => [[Tensor, Aux], Chosen<Args, N>];
export function valueAndGrad(
  fn: (...args: unknown[]) => unknown,
  options?: GradOptions,
): (...args: unknown[]) => unknown {
  return differentiated("valueAndGrad", fn, options);
}

function differentiated(
  caller: string,
  fn: (...args: unknown[]) => unknown,
  options: GradOptions | undefined,
): (...args: unknown[]) => [result: unknown, gradient: unknown] {
  checkFunction(caller, fn);
  checkOptions(caller, options, ["argnums", "hasAux"]);
  const choice = new Choice(caller, options?.argnums);
  return (...args) => {
    const chosen = choice.from(args);
    const nodes = nodesIn(chosen);
    const inputs = nodes.map(standIn);
    const recording = record(caller, inputs, () => fn(...choice.into(args, withNodes(chosen, inputs))));
    checkResult(caller, recording.result, options?.hasAux);
    const results = computeNow(caller, recording, nodes) ?? buildLazily(caller, recording, nodes);
    return [withTensors(recording.result, results), withTensors(chosen, results.slice(recording.outputs.length))];
  };
}

function checkResult(caller: string, result: unknown, hasAux: boolean | undefined): void {
  const isPair = Array.isArray(result) && result.length === 2;
  if (hasAux && !isPair) {
    throw new RlxError(`${caller}: with hasAux, the function must return [loss, aux], got ${describe(result)}`);
  }
  const loss: unknown = hasAux && isPair ? result[0] : result;
  if (!(loss instanceof Tensor)) {
    const advice = Array.isArray(loss) ? "; to return more, set hasAux" : "";
    throw new RlxError(`${caller}: the loss must be a scalar tensor, got ${describe(loss)}${advice}`);
  }
  requireLoss(caller, loss.node.shape);
}

/** The program from a trace's inputs and params to its outputs, followed by the gradients of the first `count`. */
function withGradients(graph: Graph, count: number): Program {
  return (g, inputs) => {
    const built = buildGradient(g, programOf(graph), inputs, [...Array(count).keys()]);
    return [...built.outputs, ...built.gradients];
  };
}

function buildLazily(caller: string, recording: Recording, nodes: readonly LazyNode[]): Tensor[] {
  const { graph, captured, device } = toTrace(caller, recording);
  const results = withGradients(graph, nodes.length)(lazy, [...nodes, ...captured]) as LazyNode[];
  // Left until the optimizer asks for it, each layer's gradient would keep that layer's cotangents alive.
  hasten(results);
  return tensorsOf(results, device);
}

/**
 * Outside any trace, the value and all gradients are computed in one run: read one by one, each would repeat the
 * forward pass. A structure that was seen before builds no graph at all.
 */
function computeNow(caller: string, recording: Recording, nodes: readonly LazyNode[]): Tensor[] | undefined {
  if (isTracing()) return undefined;
  const { inputs, outputs, isBoundary } = recording;
  const history = ancestry([...inputs, ...outputs], isBoundary);
  // Adoption meets what was captured in this same order.
  const args = [...nodes, ...history.slice(inputs.length).filter(isBoundary)];
  if (args.some((node) => node.isTraced)) return undefined;

  const signature = new Signature();
  signature.integer(inputs.length);
  for (const node of history) describeNode(node, isBoundary(node), signature);
  for (const output of outputs) signature.integer(output.place);
  let compiled = gradients.get(signature);
  if (!compiled) {
    const { graph } = toTrace(caller, recording);
    const shapes = parametersOf(graph).map(({ shape }) => shape);
    compiled = new Compiled(subgraph(caller, shapes, withGradients(graph, nodes.length)));
    gradients.set(signature, compiled);
  }
  return compiled.run(
    args,
    args.reduce((device, node) => sharedDevice(caller, device, node.device), recording.device),
  );
}
