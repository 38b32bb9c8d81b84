import { DeviceError } from "@rlx/ir";
import type { Code, Threads, Words } from "../engine.ts";
import type { HostWorker, WorkerHost } from "./worker-host.ts";
import { type Job, type Setup, STATE, workerSource } from "./worker-source.ts";

interface Member {
  readonly worker: HostWorker;
  readonly state: Int32Array;
  /** Set while a `call` waits for this worker. */
  settle?: ((failure: string | undefined) => void) | undefined;
}

/** Runs each program on a worker of its own: an idle one if there is one, and otherwise a new one. */
export class WorkerThreads implements Threads {
  private readonly host: WorkerHost;
  private readonly memory: WebAssembly.Memory;
  private readonly idleMilliseconds: number;
  private readonly members = new Set<Member>();

  constructor(host: WorkerHost, memory: WebAssembly.Memory, idleMilliseconds: number) {
    this.host = host;
    this.memory = memory;
    this.idleMilliseconds = idleMilliseconds;
  }

  spawn(code: Code, argument: number): void {
    try {
      this.claim().worker.post([false, code.handle, argument, 0, 0, 0] satisfies Job);
    } catch {
      // Nobody waits for a spawned thread, so one that cannot start is like one that is slow to.
    }
  }

  async call(code: Code, args: Words): Promise<void> {
    const failure = await new Promise<string | undefined>((resolve) => {
      const member = this.claim();
      member.settle = (outcome) => {
        member.settle = undefined;
        member.worker.keepProcessAlive(false);
        resolve(outcome);
      };
      member.worker.keepProcessAlive(true);
      member.worker.post([true, code.handle, ...args] satisfies Job);
    }).catch(String);
    if (failure !== undefined) throw new DeviceError(`wasm: a worker thread failed: ${failure}`);
  }

  /** Goes by the state cells and not by events, which never arrive while the main thread is in a long loop. */
  private claim(): Member {
    for (const member of this.members) {
      if (member.settle) continue;
      const state = Atomics.compareExchange(member.state, 0, STATE.idle, STATE.busy);
      if (state === STATE.idle) return member;
      if (state === STATE.ended) this.members.delete(member);
    }
    return this.start();
  }

  private start(): Member {
    const worker = this.host.start(workerSource(), {
      message: (failure) => member.settle?.(failure as string | undefined),
      stopped: (reason) => {
        this.members.delete(member);
        member.settle?.(reason);
      },
    });
    const member: Member = { worker, state: new Int32Array(new SharedArrayBuffer(4)).fill(STATE.busy) };
    worker.post({ memory: this.memory, state: member.state, idleMilliseconds: this.idleMilliseconds } satisfies Setup);
    this.members.add(member);
    return member;
  }
}
