import type { Code, Engine, Region } from "../engine.ts";
import { helperProgram, leaderProgram, POOL, SEAT } from "./dispatcher.ts";
import { writeWord } from "./memory.ts";

/** About half a millisecond, which bridges the JavaScript between two runs. Wasm has no slow `pause`. */
const SPINS = { native: 30_000, wasm: 400_000 };

/** A script that does less work than this in all is done before a thread would have paid for its start. */
const WARM_UP_CYCLES = 2e6;

/** The threads that run a frame. */
export interface Crew {
  /** A program of (frame, `address`, first command, end command). */
  readonly leader: Code;
  readonly address: number;
  /** Gets ready for a run with this much work to share. */
  expect(cycles: number): void;
}

/** The calling thread alone. */
export const solo = (engine: Engine): Crew => ({
  leader: engine.load(leaderProgram(engine.target, false)),
  address: 0,
  expect() {},
});

/** A leader and the helpers that it shares work with. It lasts as long as the process, but its threads do not. */
export class Pool implements Crew {
  readonly leader: Code;
  readonly address: number;
  private readonly engine: Engine;
  private readonly threads: number;
  private readonly region: Region;
  private readonly helper: Code;
  private cyclesSeen = 0;

  constructor(engine: Engine, threads: number) {
    this.engine = engine;
    this.threads = threads;
    this.region = engine.allocate(POOL.bytes + threads * SEAT.bytes);
    this.address = this.region.address;
    this.leader = engine.load(leaderProgram(engine.target, true));
    this.helper = engine.load(helperProgram(engine.target));
    const cells = this.cells().fill(0);
    writeWord(cells, POOL.threads, threads);
    writeWord(cells, POOL.spins, engine.target.name === "wasm" ? SPINS.wasm : SPINS.native);
    for (let number = 0; number < threads; number++) {
      writeWord(cells, seatOffset(number) + SEAT.pool, this.address);
      writeWord(cells, seatOffset(number) + SEAT.number, number);
    }
  }

  /** Starts a thread for each seat that has none. The leader has the first. */
  expect(cycles: number): void {
    this.cyclesSeen += cycles;
    if (this.cyclesSeen < WARM_UP_CYCLES) return;
    const cells = this.cells();
    for (let number = 1; number < this.threads; number++) {
      const occupied = (seatOffset(number) + SEAT.occupied) / 4;
      if (cells[occupied]) continue;
      cells[occupied] = 1;
      this.engine.threads!.spawn(this.helper, this.address + seatOffset(number));
    }
  }

  private cells(): Uint32Array {
    return new Uint32Array(this.region.buffer(), this.region.byteOffset, this.region.bytes / 4);
  }
}

const seatOffset = (number: number): number => POOL.bytes + number * SEAT.bytes;
