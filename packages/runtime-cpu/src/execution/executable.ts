import { byteSize, DeviceError, type DType, elementCount, type RlxError } from "@rlx/ir";
import { type DeviceTensor, type Executable, type RunOptions, resultFaults, termFault } from "@rlx/runtime";
import { isRaised, readFault } from "../schedules/fault-record.ts";
import type { Schedule } from "../schedules/schedule.ts";
import type { SharedCode } from "./code-cache.ts";
import { HEADER } from "./dispatcher.ts";
import type { Frame } from "./frame.ts";
import { Image } from "./image.ts";
import type { Machine } from "./machine.ts";
import { copyInto } from "./memory.ts";
import type { Lease, ResultLease } from "./placement.ts";
import type { Pool } from "./pool.ts";
import { CpuTensor } from "./tensor.ts";

/** About ten milliseconds. A shorter run blocks the event loop less than a hop to another thread would cost it. */
const LEAST_BACKGROUND_CYCLES = 3e7;

/** The layouts that one tensor keeps packed at a time. */
const MOST_DERIVED = 4;

function releaseAll(held: readonly { release(): void }[]): void {
  for (const item of held) item.release();
}

const abandoned = new FinalizationRegistry<SharedCode[]>(releaseAll);

/** An argument or a result. */
interface Port {
  readonly buffer: number;
  readonly dtype: DType;
  readonly dims: readonly number[];
  readonly count: number;
  /** Its first element in the frame, if it is copied through there. */
  readonly staged: number | undefined;
}

/** What one run holds. */
interface Run {
  readonly frame: Frame;
  /** For the arguments and then the results, where they lie outside the frame. */
  readonly leases: (Lease | undefined)[];
}

export class CpuExecutable implements Executable {
  private readonly machine: Machine;
  private readonly threads: number;
  private readonly schedule: Schedule;
  private readonly image: Image;
  private readonly arguments: readonly Port[];
  private readonly results: readonly Port[];
  private readonly pool: Pool | undefined;
  private codes: SharedCode[] | undefined;

  constructor(machine: Machine, threads: number, schedule: Schedule) {
    const { plan, launches } = schedule;
    this.machine = machine;
    this.threads = threads;
    this.schedule = schedule;
    this.codes = launches.map((launch) => machine.codes.acquire(launch));
    abandoned.register(this, this.codes, this);
    const handles = this.codes.map(({ handle }) => handle);
    this.image = new Image(plan.buffers, launches, handles, threads);
    this.pool = this.image.sharedCycles > 0 ? machine.pool(threads) : undefined;
    const portOf = (buffer: number): Port => {
      const { dtype, dims } = plan.buffers[buffer]!;
      const offset = this.image.offsets.get(buffer);
      return { buffer, dtype, dims, count: elementCount(dims), staged: offset && offset / byteSize(dtype) };
    };
    this.arguments = plan.arguments.map(portOf);
    this.results = plan.results.map(portOf);
  }

  runSync(given: readonly DeviceTensor[]): CpuTensor[] {
    const { machine, pool } = this;
    const args = this.withDerived(given as readonly CpuTensor[]);
    const leader = pool?.leader ?? machine.soloLeader;
    const run = this.open();
    try {
      this.fill(run, args);
      machine.engine.call(leader, run.frame.region.address, pool?.address ?? 0, 0, 0);
      return this.collect(run, args);
    } finally {
      this.finish(run);
    }
  }

  async run(given: readonly DeviceTensor[], { signal }: RunOptions): Promise<CpuTensor[]> {
    const { machine, pool } = this;
    const cycles = this.schedule.launches.reduce((sum, launch) => sum + launch.cycles, 0);
    if (!machine.engine.threads || cycles / this.threads < LEAST_BACKGROUND_CYCLES) return this.runSync(given);
    const owned = (given as readonly CpuTensor[]).map((tensor) =>
      tensor.borrowed ? new CpuTensor(tensor.dtype, tensor.shape, tensor.storage.slice()) : tensor,
    );
    // The run holds the code as well, in case the executable is closed meanwhile.
    const codes = this.openCodes().map((code) => code.retain());
    const inBackground = async (): Promise<CpuTensor[]> => {
      signal?.throwIfAborted();
      const args = this.withDerived(owned);
      const leader = pool?.leader ?? machine.soloLeader;
      const run: Run = { frame: machine.frames.take(this.image.frameBytes), leases: [] };
      const abort = () => {
        run.frame.cells[HEADER.aborted / 4] = 1;
        run.frame.image = undefined;
      };
      try {
        this.fill(run, args);
        signal?.addEventListener("abort", abort);
        await machine.engine.threads!.call(leader, [run.frame.region.address, pool?.address ?? 0, 0, 0]);
        signal?.throwIfAborted();
        return this.collect(run, args);
      } finally {
        signal?.removeEventListener("abort", abort);
        this.finish(run);
      }
    };
    return machine.inTurn(inBackground).finally(() => releaseAll(codes));
  }

  close(): void {
    abandoned.unregister(this);
    releaseAll(this.codes ?? []);
    this.codes = undefined;
  }

  private openCodes(): SharedCode[] {
    if (!this.codes) throw new DeviceError("cpu: this executable has been closed");
    return this.codes;
  }

  private withDerived(args: readonly CpuTensor[]): readonly CpuTensor[] {
    const { derivations } = this.schedule;
    if (derivations.length === 0) return args;
    const derived = derivations.map(({ source, layout, schedule }) => {
      const tensor = args[source]!;
      tensor.derived ??= new Map();
      if (!tensor.derived.has(layout)) {
        if (tensor.derived.size === MOST_DERIVED) tensor.derived.delete(tensor.derived.keys().next().value!);
        const derive = new CpuExecutable(this.machine, this.threads, schedule());
        tensor.derived.set(layout, derive.runSync([tensor])[0]!);
        derive.close();
      }
      return tensor.derived.get(layout)!;
    });
    return [...args, ...derived];
  }

  private open(): Run {
    this.openCodes();
    return { frame: this.machine.frames.take(this.image.frameBytes), leases: [] };
  }

  private fill({ frame, leases }: Run, args: readonly CpuTensor[]): void {
    const { image, machine } = this;
    if (frame.image !== image) image.load(frame.cells, frame.region.address);
    frame.image = image;
    for (let i = 0; i < args.length; i++) {
      const { buffer, dtype, staged } = this.arguments[i]!;
      if (staged !== undefined) copyInto(frame.view(dtype), args[i]!.storage, staged);
      else if (image.isLinked(buffer)) this.link(frame, leases, i, buffer, machine.placement.lend(args[i]!));
    }
    for (let i = 0; i < this.results.length; i++) {
      const { buffer, dtype, count, staged } = this.results[i]!;
      if (staged === undefined)
        this.link(frame, leases, args.length + i, buffer, machine.placement.reserve(dtype, count));
    }
    this.pool?.fillSeats(image.sharedCycles);
  }

  private link(frame: Frame, leases: Run["leases"], port: number, buffer: number, lease: Lease): void {
    leases[port] = lease;
    this.image.link(frame.cells, buffer, lease.address);
  }

  private collect({ frame, leases }: Run, args: readonly CpuTensor[]): CpuTensor[] {
    const results = this.results.map(({ dtype, dims, count, staged }, i) => {
      const storage =
        staged === undefined
          ? (leases[args.length + i] as ResultLease).collect()
          : frame.view(dtype).slice(staged, staged + count);
      return new CpuTensor(dtype, dims, storage);
    });
    const raised = this.raisedFaults(frame);
    if (raised || args.some(({ fault }) => fault)) {
      const faults = resultFaults(this.schedule.plan, args, (launch) => raised?.get(launch));
      for (const [i, result] of results.entries()) result.fault = faults[i];
    }
    return results;
  }

  /** By launch, and then by term. */
  private raisedFaults(frame: Frame): Map<number, Map<number, RlxError>> | undefined {
    const sites = this.image.faultSites.filter(({ record }) => isRaised(frame.cells, record));
    if (sites.length === 0) return undefined;
    // Loading the image again clears the records.
    frame.image = undefined;
    const raised = new Map<number, Map<number, RlxError>>();
    for (const { launch, term: id, record } of sites) {
      const { terms } = this.schedule.launches[launch]!.kernel;
      const term = terms[id]!;
      const value = readFault(frame.cells, record, terms[term.operands.at(-1)!]!.dtype);
      raised.set(launch, (raised.get(launch) ?? new Map()).set(id, termFault(term, value)));
    }
    return raised;
  }

  private finish({ frame, leases }: Run): void {
    for (const lease of leases) lease?.release();
    this.machine.frames.give(frame);
  }
}
