import { Assembler, at, is } from "../vector/assembler.ts";
import type { Program, Register, Word } from "../vector/program.ts";
import type { Target } from "../vector/target.ts";

/**
 * The programs that walk a command list and share its tiles between threads.
 *
 * A parallel command is cut into tickets, and each thread's seat gets an equal run of them. A thread takes its own
 * first, so it meets the rows that it wrote in the last kernel, and then takes what is left at other seats. The
 * leader waits for tickets, not for threads, so a helper that is asleep or still starting delays nobody.
 */

/** Byte offsets in a run's frame. The commands follow the header. */
export const HEADER = { aborted: 0, scratch: 8, scratchStride: 16, bytes: 64 } as const;

/** `ticketsPerSeat` is 0 for a command that the leader runs alone. */
export const COMMAND = { handle: 0, args: 8, tiles: 16, tilesPerTicket: 24, ticketsPerSeat: 32, bytes: 40 } as const;

/** Cells that different threads write stand on cache lines of their own. The seats follow. */
export const POOL = {
  threads: 0,
  spins: 8,
  taken: 64,
  frame: 128,
  command: 136,
  epoch: 144,
  sleepers: 192,
  unfinished: 256,
  leaderAsleep: 320,
  bytes: 384,
} as const;

export const SEAT = { tickets: 0, pool: 64, number: 72, occupied: 80, bytes: 128 } as const;

/** A helper that has had no work for this long ends, so an idle pool holds no thread. */
const IDLE_MILLISECONDS = 1000;

const seatOf = (k: Assembler, pool: Register, number: Word): Register =>
  k.pointer(at(pool, POOL.bytes), k.times(number, SEAT.bytes));

function runTicket(k: Assembler, frame: Register, command: Register, thread: Word, first: Word): void {
  k.if(is.eq(k.atomicLoad(at(frame, HEADER.aborted)), 0), () => {
    const stride = k.loadWord(at(frame, HEADER.scratchStride));
    const scratch = k.plus(k.loadWord(at(frame, HEADER.scratch)), k.times(stride, thread));
    const size = k.loadWord(at(command, COMMAND.tilesPerTicket));
    const end = k.least(k.plus(first, size), k.loadWord(at(command, COMMAND.tiles)));
    const args = k.loadWord(at(command, COMMAND.args));
    k.emit({ kind: "call", handle: k.loadWord(at(command, COMMAND.handle)), args: [args, first, end, scratch] });
  });
}

/** Runs tickets until no seat has any. */
function drain(k: Assembler, pool: Register, thread: Word): void {
  const threads = k.loadWord(at(pool, POOL.threads));
  k.range(0, threads, 1, (step) => {
    const [, number] = k.divide(k.plus(thread, step), threads);
    const tickets = at(seatOf(k, pool, number), SEAT.tickets);
    const left = k.counter(k.atomicLoad(tickets));
    k.while(is.gt(left, 0), () => {
      k.set(left, k.atomic("add", tickets, -1));
      // Only a ticket in hand keeps the leader from moving on, so the command is read after the claim.
      k.if(is.gt(left, 0), () => {
        const command = k.loadWord(at(pool, POOL.command));
        const ticket = k.minus(k.times(k.plus(number, 1), k.loadWord(at(command, COMMAND.ticketsPerSeat))), left);
        const first = k.times(ticket, k.loadWord(at(command, COMMAND.tilesPerTicket)));
        runTicket(k, k.loadWord(at(pool, POOL.frame)), command, thread, first);
        k.if(is.eq(k.atomic("add", at(pool, POOL.unfinished), -1), 1), () =>
          wakeAny(k, pool, POOL.leaderAsleep, POOL.unfinished),
        );
        k.advance(left, -1);
      });
    });
  });
}

function wakeAny(k: Assembler, pool: Register, sleepers: number, cell: number): void {
  k.if(is.gt(k.atomicLoad(at(pool, sleepers)), 0), () => k.emit({ kind: "wake", address: at(pool, cell) }));
}

/** Spins, and then sleeps, while a cell holds `value`. Returns what it holds afterwards. */
function awaitChange(k: Assembler, pool: Register, cell: number, sleepers: number, value: Word): Register {
  const spins = k.counter(k.loadWord(at(pool, POOL.spins)));
  k.while(is.gt(spins, 0), () => {
    k.emit({ kind: "pause" });
    k.advance(spins, -1);
    k.if(is.ne(k.atomicLoad(at(pool, cell)), value), () => k.set(spins, -1));
  });
  k.if(is.eq(spins, 0), () => {
    k.atomic("add", at(pool, sleepers), 1);
    k.emit({ kind: "wait", address: at(pool, cell), expected: value, milliseconds: IDLE_MILLISECONDS });
    k.atomic("add", at(pool, sleepers), -1);
  });
  return k.atomicLoad(at(pool, cell));
}

function share(k: Assembler, pool: Register, frame: Register, command: Register, ticketsPerSeat: Word): void {
  const threads = k.loadWord(at(pool, POOL.threads));
  k.storeWord(at(pool, POOL.frame), frame);
  k.storeWord(at(pool, POOL.command), command);
  k.atomic("exchange", at(pool, POOL.unfinished), k.times(ticketsPerSeat, threads));
  k.range(0, threads, 1, (number) => k.atomic("exchange", at(seatOf(k, pool, number), SEAT.tickets), ticketsPerSeat));
  k.atomic("add", at(pool, POOL.epoch), 1);
  wakeAny(k, pool, POOL.sleepers, POOL.epoch);
  drain(k, pool, 0);
  const unfinished = k.counter(k.atomicLoad(at(pool, POOL.unfinished)));
  k.while(is.gt(unfinished, 0), () =>
    k.set(unfinished, awaitChange(k, pool, POOL.unfinished, POOL.leaderAsleep, unfinished)),
  );
}

/** Of (frame, pool, first command, end command). Runs those commands, and works alone while another run has the pool. */
export function leaderProgram(target: Target, hasPool: boolean): Program {
  const k = new Assembler(target);
  const [frame, pool, firstCommand, endCommand] = k.parameters;
  k.range(firstCommand, endCommand, 1, (index) => {
    const command = k.pointer(at(frame, HEADER.bytes), k.times(index, COMMAND.bytes));
    // A Wasm engine only swaps in optimised code between calls, so even one thread goes a ticket at a time.
    const alone = () =>
      k.range(0, k.loadWord(at(command, COMMAND.tiles)), k.loadWord(at(command, COMMAND.tilesPerTicket)), (first) =>
        runTicket(k, frame, command, 0, first),
      );
    if (!hasPool) return alone();
    const tickets = k.counter(k.loadWord(at(command, COMMAND.ticketsPerSeat)));
    k.if(is.gt(tickets, 0), () =>
      k.if(is.ne(k.atomic("exchange", at(pool, POOL.taken), 1), 0), () => k.set(tickets, 0)),
    );
    k.if(is.eq(tickets, 0), alone, () => {
      share(k, pool, frame, command, tickets);
      k.atomic("exchange", at(pool, POOL.taken), 0);
    });
  });
  return k.finish();
}

/** Of (seat). Takes tickets until it has been idle for a while. */
export function helperProgram(target: Target): Program {
  const k = new Assembler(target);
  const [seat] = k.parameters;
  const pool = k.loadWord(at(seat, SEAT.pool));
  const epoch = k.counter(k.atomicLoad(at(pool, POOL.epoch)));
  const seen = k.counter(k.word("xor", epoch, 1));
  k.while(is.ne(epoch, seen), () => {
    k.set(seen, epoch);
    drain(k, pool, k.loadWord(at(seat, SEAT.number)));
    k.set(epoch, awaitChange(k, pool, POOL.epoch, POOL.sleepers, seen));
  });
  k.atomic("exchange", at(seat, SEAT.occupied), 0);
  return k.finish();
}
