import type { Code, Engine } from "../engine.ts";
import { CodeCache } from "./code-cache.ts";
import { leaderProgram } from "./dispatcher.ts";
import { FrameStore } from "./frame.ts";
import { inPlace, type Placement } from "./placement.ts";
import { Pool } from "./pool.ts";
import { Residents } from "./residents.ts";

const machines = new WeakMap<Engine, Machine>();

/** What all the devices of one target share. A device itself holds nothing, so dropping one leaks nothing. */
export class Machine {
  readonly engine: Engine;
  readonly codes: CodeCache;
  readonly frames: FrameStore;
  readonly placement: Placement;
  private readonly pools = new Map<number, Pool>();
  private solo: Code | undefined;
  private lastBackgroundRun: Promise<unknown> = Promise.resolve();

  private constructor(engine: Engine) {
    this.engine = engine;
    this.codes = new CodeCache(engine);
    this.frames = new FrameStore(engine);
    this.placement = engine.hostMemory ? inPlace(engine.hostMemory) : new Residents(engine);
  }

  static of(engine: Engine): Machine {
    if (!machines.has(engine)) machines.set(engine, new Machine(engine));
    return machines.get(engine)!;
  }

  /** Runs a frame on the calling thread alone. */
  get soloLeader(): Code {
    this.solo ??= this.engine.load(leaderProgram(this.engine.target, false));
    return this.solo;
  }

  pool(threads: number): Pool {
    if (!this.pools.has(threads)) this.pools.set(threads, new Pool(this.engine, threads));
    return this.pools.get(threads)!;
  }

  /** Background runs take turns. Each can use every core, so running them together would only cost memory. */
  inTurn<T>(run: () => Promise<T>): Promise<T> {
    const result = this.lastBackgroundRun.then(run);
    // Only the moment matters here. Keeping the result would keep its tensors.
    const settled = () => {};
    this.lastBackgroundRun = result.then(settled, settled);
    return result;
  }

  trim(): void {
    this.frames.trim();
    this.placement.trim();
  }
}
