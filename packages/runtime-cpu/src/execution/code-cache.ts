import { LruCache } from "@rlx/runtime";
import type { Code, Engine } from "../engine.ts";
import type { Launch } from "../schedules/launch.ts";

const MOST_KERNELS = 1024;

/** Code that is freed when the cache and every executable have let go of it. */
export class SharedCode {
  readonly handle: number;
  private readonly code: Code;
  private holders = 1;

  constructor(code: Code) {
    this.code = code;
    this.handle = code.handle;
  }

  retain(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders === 0) this.code.release();
  }
}

export class CodeCache {
  /** How many kernels it has had to generate. */
  compiled = 0;
  private readonly engine: Engine;
  private readonly kernels = new LruCache<string, SharedCode>(MOST_KERNELS, (code) => code.release());

  constructor(engine: Engine) {
    this.engine = engine;
  }

  /** The caller releases it. */
  acquire(launch: Launch): SharedCode {
    const compile = () => {
      this.compiled++;
      return new SharedCode(this.engine.load(launch.program()));
    };
    return this.kernels.obtain(launch.key, compile).retain();
  }
}
