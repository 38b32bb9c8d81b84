import { byteSize, type DType, elementCount, storageClass, writeScalar } from "@rlx/ir";
import { alignBytes, bufferBytes, type Plan, planArena } from "@rlx/runtime";
import { type Argument, SLOT_BYTES } from "../schedules/blueprint.ts";
import { FAULT_RECORD_BYTES } from "../schedules/fault-record.ts";
import type { Launch } from "../schedules/launch.ts";
import type { Schedule } from "../schedules/schedule.ts";
import { COMMAND, HEADER } from "./dispatcher.ts";
import { writeWord } from "./memory.ts";

/** Up to this size, copying a tensor through the frame is quicker than finding its address. */
const MOST_STAGED_BYTES = 2048;

/** Below this, handing work to another core costs more than it saves. */
const LEAST_SHARED_CYCLES = 20_000;
const LEAST_TICKET_CYCLES = 4000;
const MOST_TICKETS_PER_SEAT = 16;

/** A slot that gets an address plus an offset. */
interface Patch {
  readonly slot: number;
  readonly offset: number;
}

/** An argument or a result. */
interface Port {
  readonly buffer: number;
  readonly dtype: DType;
  readonly dims: readonly number[];
  readonly count: number;
  /** Its first element in the frame, if it is copied through there. */
  readonly staged: number | undefined;
  /** The place of the argument whose memory a result takes. */
  readonly reuses: number | undefined;
}

interface FaultSite {
  readonly kernel: number;
  readonly term: number;
  readonly record: number;
}

/** The layout of a run's frame, and the bytes that its start is loaded with. All offsets count from that start. */
export class Image {
  readonly plan: Plan<number>;
  readonly isInternal: boolean;
  readonly frameBytes: number;
  readonly arguments: readonly Port[];
  readonly results: readonly Port[];
  readonly faultSites: FaultSite[] = [];
  /** The cycles of the commands that threads share. */
  sharedCycles = 0;
  private readonly cells: Uint32Array;
  /** Where the buffers are that the frame holds. */
  private readonly offsets = new Map<number, number>();
  private readonly relocations: Patch[] = [];
  /** The slots that point into each of the other buffers. */
  private readonly links = new Map<number, Patch[]>();

  constructor({ plan, launches, isInternal }: Schedule, handles: readonly number[], threads: number) {
    const { buffers } = plan;
    this.isInternal = isInternal;
    this.plan = plan;
    let end = 0;
    const place = (bytes: number): number => {
      end += alignBytes(bytes);
      return end - alignBytes(bytes);
    };
    place(HEADER.bytes + launches.length * COMMAND.bytes);
    const argumentBlocks = launches.map(({ args }) => place(args.length * SLOT_BYTES));
    const records = launches.map(({ args }, kernel) =>
      args.map((arg) => {
        if (typeof arg === "number" || arg.kind !== "fault") return 0;
        this.faultSites.push({ kernel, term: arg.term, record: place(FAULT_RECORD_BYTES) });
        return this.faultSites.at(-1)!.record;
      }),
    );
    this.cells = new Uint32Array(end / 4);

    for (const [id, buffer] of buffers.entries()) {
      const bytes = bufferBytes(buffer);
      if (buffer.kind !== "temporary" && bytes <= MOST_STAGED_BYTES) this.offsets.set(id, place(bytes));
    }
    for (const [result, argument] of plan.reuses) {
      if (this.offsets.has(result)) this.offsets.set(result, this.offsets.get(argument)!);
    }
    // A page between two threads' scratch memory keeps one's prefetcher off the other's lines.
    const scratchStride = alignBytes(launches.reduce((most, launch) => Math.max(most, launch.scratchBytes), 0)) + 4096;
    this.relocations.push({ slot: HEADER.scratch, offset: place(scratchStride * threads) });
    const arena = planArena(plan);
    const arenaStart = place(arena.bytes);
    for (const [id, offset] of arena.offsets) this.offsets.set(id, arenaStart + offset);
    this.frameBytes = end;
    this.arguments = plan.arguments.map((buffer) => this.portOf(buffer));
    const places = new Map(plan.arguments.map((buffer, place) => [buffer, place]));
    this.results = plan.results.map((buffer) => ({
      ...this.portOf(buffer),
      reuses: places.get(plan.reuses.get(buffer)!),
    }));

    writeWord(this.cells, HEADER.scratchStride, scratchStride);
    for (const [i, launch] of launches.entries()) {
      this.writeCommand(HEADER.bytes + i * COMMAND.bytes, launch, handles[i]!, argumentBlocks[i]!, threads);
      for (const [j, arg] of launch.args.entries())
        this.writeArgument(argumentBlocks[i]! + j * SLOT_BYTES, arg, records[i]![j]!);
    }
  }

  /** Fills the start of a frame that lies at `address`. */
  load(cells: Uint32Array, address: number): void {
    cells.set(this.cells);
    for (const { slot, offset } of this.relocations) writeWord(cells, slot, address + offset);
  }

  /** Whether a kernel uses a buffer that lies outside the frame. */
  isLinked(buffer: number): boolean {
    return this.links.has(buffer);
  }

  link(cells: Uint32Array, buffer: number, address: number): void {
    for (const { slot, offset } of this.links.get(buffer) ?? []) writeWord(cells, slot, address + offset);
  }

  private portOf(buffer: number): Port {
    const { dtype, dims } = this.plan.buffers[buffer]!;
    const offset = this.offsets.get(buffer);
    return {
      buffer,
      dtype,
      dims,
      count: elementCount(dims),
      staged: offset && offset / byteSize(dtype),
      reuses: undefined,
    };
  }

  private writeCommand(start: number, { tiles, cycles }: Launch, handle: number, args: number, threads: number): void {
    writeWord(this.cells, start + COMMAND.handle, handle);
    writeWord(this.cells, start + COMMAND.tiles, tiles);
    this.relocations.push({ slot: start + COMMAND.args, offset: args });
    const wanted = Math.min(MOST_TICKETS_PER_SEAT, Math.ceil((cycles + 1) / LEAST_TICKET_CYCLES / threads));
    const tilesPerTicket = Math.ceil(tiles / (wanted * threads));
    writeWord(this.cells, start + COMMAND.tilesPerTicket, tilesPerTicket);
    if (threads === 1 || tiles < 2 || cycles < LEAST_SHARED_CYCLES) return;
    writeWord(this.cells, start + COMMAND.ticketsPerSeat, Math.ceil(tiles / (tilesPerTicket * threads)));
    this.sharedCycles += cycles;
  }

  private writeArgument(slot: number, arg: Argument, faultRecord: number): void {
    if (typeof arg === "number") writeWord(this.cells, slot, arg);
    else if (arg.kind === "fault") this.relocations.push({ slot, offset: faultRecord });
    else if (arg.kind === "scalar") {
      writeScalar(new (storageClass(arg.dtype))(this.cells.buffer as ArrayBuffer, slot, 1), arg.dtype, 0, arg.value);
    } else if (this.offsets.has(arg.buffer)) {
      this.relocations.push({ slot, offset: this.offsets.get(arg.buffer)! + arg.byteOffset });
    } else {
      if (!this.links.has(arg.buffer)) this.links.set(arg.buffer, []);
      this.links.get(arg.buffer)!.push({ slot, offset: arg.byteOffset });
    }
  }
}
