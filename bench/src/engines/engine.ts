import type { TargetName } from "@rlx/runtime-cpu";
import type { Case, Form } from "../case.ts";
import type { Elements } from "../harness/agreement.ts";
import type { Operand } from "../harness/operands.ts";

export const PEERS = ["ort-node", "ort-web", "jax-js", "tfjs", "pytorch"] as const;

export type PeerName = (typeof PEERS)[number];
export type EngineName = PeerName | TargetName;

export const isPeer = (name: string): name is PeerName => PEERS.some((peer) => peer === name);

/** `view` shares the result's memory, as ONNX Runtime does. `dataSync` copies it, as jax-js and tfjs do. */
export type Reading = "view" | "dataSync";

/** A peer has one way to run a case, and RLX has several. */
export type Variant = "peer" | `${Form} ${Reading}`;

/** What is timed: computing the result from inputs that the engine already holds, and reading it. */
export type Step = () => Elements | Promise<Elements>;

export interface Prepared {
  readonly steps: ReadonlyMap<Variant, Step>;
  /** Brings a step's result into the common layout and number format, for the check. */
  readonly normalize?: (elements: Elements) => Elements;
  /** The times of some calls, from an engine that measures them itself. */
  readonly sample?: (milliseconds: number) => Promise<number[]>;
  readonly resultBytes?: number;
  readonly release?: () => unknown;
}

/** Undefined where the library lacks the op or the dtype. */
export type Engine = (benchmark: Case, operands: readonly Operand[]) => Promise<Prepared | undefined>;

export const onlyStep = (step: Step): Prepared["steps"] => new Map([["peer", step]]);
