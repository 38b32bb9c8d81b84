import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { EngineName, Variant } from "../engines/engine.ts";
import type { Choice } from "../suites/index.ts";
import type { Digest } from "./agreement.ts";
import { scriptPath } from "./scripts.ts";

export interface FirstResults {
  readonly digests: ReadonlyMap<Variant, Digest>;
  readonly resultBytes: number | undefined;
}

/** An engine, as the harness sees it. Each method settles only once the engine's threads are idle. */
export interface Runner {
  readonly engine: EngineName;
  /** Loads a case's inputs, and runs each variant once. Undefined where the engine lacks the op. */
  prepare(title: string): Promise<FirstResults | undefined>;
  /** For each variant, the milliseconds that its calls took. */
  sample(variants: readonly Variant[], milliseconds: number): Promise<number[][]>;
}

export interface WorkerSetup extends Choice {
  readonly engine: EngineName;
  readonly threads: number;
  readonly python: string | undefined;
}

type Method = "prepare" | "sample";
export type Request = { [M in Method]: { method: M; args: Parameters<Runner[M]> } }[Method];
export type Reply<Value = unknown> = { value: Value } | { error: string };

/** Keeps an engine in a process of its own. One that has crashed starts again at the next case. */
export class EngineProcess implements Runner {
  readonly engine: EngineName;
  private readonly setup: WorkerSetup;
  private child: ChildProcess | undefined;

  constructor(setup: WorkerSetup) {
    this.engine = setup.engine;
    this.setup = setup;
  }

  prepare(title: string): Promise<FirstResults | undefined> {
    return this.ask({ method: "prepare", args: [title] });
  }

  sample(variants: readonly Variant[], milliseconds: number): Promise<number[][]> {
    return this.ask({ method: "sample", args: [variants, milliseconds] });
  }

  async close(): Promise<void> {
    if (!this.child?.connected) return;
    this.child.disconnect();
    await once(this.child, "exit");
  }

  private ask<Value>(request: Request): Promise<Value> {
    if (!this.child?.connected) {
      this.child = fork(scriptPath("worker"), [JSON.stringify(this.setup)], { serialization: "advanced" });
    }
    const { child } = this;
    return new Promise((resolve, reject) => {
      const ended = (code: number | null, signal: string | null): void =>
        reject(new Error(`its process ended with ${signal ?? `code ${code}`}`));
      child.once("exit", ended);
      child.once("message", (reply: Reply<Value>) => {
        child.off("exit", ended);
        if ("error" in reply) reject(new Error(reply.error));
        else resolve(reply.value);
      });
      child.send(request, (error) => error && reject(error));
    });
  }
}
