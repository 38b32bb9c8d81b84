import { RlxError, requireDifferentiable } from "@rlx/ir";
import type { LazyNode } from "../lazy/node.ts";
import { argumentPlaces, requireArguments } from "../options.ts";
import { onlyTensorsIn, placeIn, treeEntries } from "../tensor-trees.ts";

/** Which arguments to differentiate with respect to, by position: one, or a list. */
export type Argnums = number | readonly number[];

/** The argument that `N` names, or the list of those that it names. */
export type Chosen<Args extends readonly unknown[], N extends Argnums> = N extends number
  ? Args[N]
  : { -readonly [K in keyof N]: Args[N[K] & number] };

/** Splits calls into the arguments that `argnums` names and the rest. */
export class Choice {
  private readonly caller: string;
  private readonly places: readonly number[];
  private readonly isList: boolean;

  constructor(caller: string, argnums: Argnums = 0) {
    this.caller = caller;
    this.places = argumentPlaces(caller, "argnums", argnums);
    this.isList = Array.isArray(argnums);
  }

  /** The chosen argument, or the list of them. Each must be a tree of float tensors. */
  from(args: readonly unknown[]): unknown {
    requireArguments(this.caller, "argnums", this.places, args.length);
    for (const place of this.places) differentiableNodes(this.caller, `argument ${place}`, args[place]);
    return this.isList ? this.places.map((place) => args[place]) : args[this.places[0]!];
  }

  /** The arguments, with `chosen` in place of what `from` gives. */
  into<Args extends unknown[]>(args: Args, chosen: unknown): Args {
    const replaced = args.slice() as Args;
    for (const [n, place] of this.places.entries()) replaced[place] = this.isList ? (chosen as unknown[])[n] : chosen;
    return replaced;
  }
}

/** The nodes of a tree that must hold float tensors, at least one, and nothing else. */
export function differentiableNodes(caller: string, role: string, tree: unknown): LazyNode[] {
  const nodes = onlyTensorsIn(caller, role, tree);
  if (nodes.length === 0) throw new RlxError(`${caller}: ${role} holds no tensor to differentiate`);
  for (const [path, { node }] of treeEntries(tree)) requireDifferentiable(caller, placeIn(role, path), node.shape);
  return nodes;
}
