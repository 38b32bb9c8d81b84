import type { Address, Element, MemoryInstruction, Register } from "../vector/program.ts";
import { Memory, type Operand, type Virtual, ZERO } from "./machine.ts";
import * as x86 from "./opcodes.ts";
import { packLowBytes, packLowWords, sizeOf, splat } from "./select-lanes.ts";
import type { Selector, WordValue } from "./selector.ts";

type Of<Kind> = Extract<MemoryInstruction, { kind: Kind }>;

const XMM = { bytes: 16 };

export function selectMemory(s: Selector, instruction: MemoryInstruction): void {
  switch (instruction.kind) {
    case "load":
      load(s, instruction);
      break;
    case "loadSplat":
      loadSplat(s, instruction);
      break;
    case "loadStrided":
      s.bind(instruction.result, loadStrided(s, instruction));
      break;
    case "loadColumns":
      loadColumns(s, instruction);
      break;
    case "gather":
      s.bind(instruction.result, gather(s, instruction));
      break;
    case "prefetch":
      s.effect(x86.PREFETCHT0, [s.address(instruction.address)]);
      break;
    default:
      selectStore(s, instruction);
      break;
  }
}

function selectStore(s: Selector, instruction: Of<"store" | "storeStrided" | "storeFirst">): void {
  s.flushLoads();
  if (instruction.kind === "store") store(s, instruction);
  else if (instruction.kind === "storeStrided") storeStrided(s, instruction);
  else storeLane(s, s.address(instruction.address), s.operand(instruction.value), instruction.element.bytes, 0);
}

/** The instruction that widens such elements to i32 lanes, if they are narrower. */
const extension = ({ bytes, signed }: Element): x86.Opcode | undefined =>
  bytes === 1 || bytes === 2 ? (signed ? x86.VPMOVSX : x86.VPMOVZX)[bytes] : undefined;

function extend(s: Selector, packed: Virtual, element: Element): Virtual {
  const opcode = extension(element);
  return opcode ? s.vector(opcode, [packed]) : packed;
}

// Adjacent elements.

function load(s: Selector, { result, address, element, count }: Of<"load">): void {
  const memory = s.address(address);
  const widening = extension(element);
  const size = sizeOf(result);
  if (!count) {
    if (widening) s.bind(result, s.vector(widening, [memory]));
    else s.bindLoad(result, memory);
  } else if (s.avx512) {
    setK1(s, s.word(count));
    s.bind(result, s.vector(widening ?? x86.VMOVUP[size], [memory], { masking: "zero" }));
  } else {
    s.bind(result, s.vector(x86.VMASKMOVPS, [firstLanes(s, s.word(count), size), memory]));
  }
}

function loadSplat(s: Selector, { result, address, element }: Of<"loadSplat">): void {
  const memory = s.address(address);
  const { bytes } = element;
  if (s.avx512 && (bytes === 4 || bytes === 8)) {
    s.bindLoad(result, new Memory(memory.base, memory.offset, memory.index, memory.scale, bytes));
  } else {
    s.bind(result, extend(s, s.vector(x86.VPBROADCAST[bytes], [memory]), element));
  }
}

function store(s: Selector, { value, address, element: { bytes }, count }: Of<"store">): void {
  const memory = s.address(address);
  const lanes = s.operand(value);
  if (s.avx512) {
    if (count) setK1(s, s.word(count));
    const opcode = bytes === 1 || bytes === 2 ? x86.VPMOVD_STORE[bytes] : x86.VMOVUP_STORE[bytes];
    s.effect(opcode, [memory, lanes], { masking: count ? "keep" : "none" });
  } else if (bytes === 1) {
    s.effect(x86.STORE_FIRST[8], [memory, packLowBytes(s, lanes)], XMM);
  } else if (bytes === 2) {
    s.effect(x86.VMOVUP_STORE[4], [memory, packLowWords(s, lanes)], XMM);
  } else if (count) {
    s.effect(x86.VMASKMOVPS_STORE, [memory, firstLanes(s, s.word(count), bytes), lanes]);
  } else {
    s.effect(x86.VMOVUP_STORE[4], [memory, lanes]);
  }
}

/** Makes k1 select the first `count` lanes. */
function setK1(s: Selector, count: WordValue): void {
  const bits =
    typeof count === "number"
      ? s.inRegister(2 ** Math.min(Math.max(count, 0), 16) - 1)
      : s.derive(count, "bits", () => s.scalar(x86.BZHI, [s.pool.repeating([0xffffffff]), count]));
  s.effect(x86.KMOVW_TO_K1, [bits]);
}

/** An AVX2 mask of the first `count` lanes. */
function firstLanes(s: Selector, count: WordValue, laneBytes: 4 | 8): Operand {
  const owners = laneBytes === 4 ? [0, 1, 2, 3, 4, 5, 6, 7] : [0, 0, 1, 1, 2, 2, 3, 3];
  if (typeof count === "number") return s.pool.repeating(owners.map((lane) => (lane < count ? 0xffffffff : 0)));
  return s.derive(count, `mask${laneBytes}`, () =>
    s.vector(x86.COMPARE_INTO_VECTOR.greater[4], [splat(s, count), s.pool.repeating(owners)]),
  );
}

// Elements that lie apart.

/** Returns a function that gives the address of lane 0, then of lane 1, and so on. */
function walkLanes(s: Selector, address: Address, strideRegister: Register): () => Memory {
  const first = s.address(address);
  const stride = s.word(strideRegister);
  let lane = 0;
  if (typeof stride === "number") return () => s.displaced(first, stride * lane++);

  let base = first.index ? s.scalar(x86.LEA, [new Memory(first.base, 0, first.index)]) : first.base;
  return () => {
    const step = lane % 4;
    if (step === 0 && lane > 0) base = s.scalar(x86.LEA, [new Memory(base, 0, stride, 4)]);
    lane++;
    if (step === 0) return new Memory(base, first.offset);
    if (step === 1 || step === 2) return new Memory(base, first.offset, stride, step);
    const triple = s.derive(stride, "triple", () => s.scalar(x86.LEA, [new Memory(stride, 0, stride, 2)]));
    return new Memory(base, first.offset, triple);
  };
}

/** Puts 128 bits at a place in a vector, or starts the vector with them. */
function withQuarter(s: Selector, vector: Virtual | undefined, place: number, quarter: Operand): Virtual {
  if (vector) return s.vector(x86.VINSERTF[16], [vector, quarter], { immediate: place });
  return quarter instanceof Memory ? s.vector(x86.VMOVUP[4], [quarter], XMM) : quarter;
}

/** Single loads and inserts take 1.2 ns on Zen 3, where the gather instruction takes 3.2. */
function loadStrided(s: Selector, { result, address, stride, element }: Of<"loadStrided">): Virtual {
  const nextLane = walkLanes(s, address, stride);
  const lanes = s.vectorBytes / sizeOf(result);
  const perQuarter = Math.min(16 / element.bytes, lanes);
  let packed: Virtual | undefined;
  for (let place = 0; place < lanes / perQuarter; place++) {
    let quarter = s.vector(x86.VPBROADCAST[element.bytes], [nextLane()], XMM);
    for (let lane = 1; lane < perQuarter; lane++) {
      quarter = s.vector(x86.VPINSR[element.bytes], [quarter, nextLane()], { bytes: 16, immediate: lane });
    }
    packed = withQuarter(s, packed, place, quarter);
  }
  return extend(s, packed!, element);
}

function storeStrided(s: Selector, { value, address, stride, element: { bytes } }: Of<"storeStrided">): void {
  const nextLane = walkLanes(s, address, stride);
  const vector = s.loaded(value);
  for (let place = 0; place < s.vectorBytes / 16; place++) {
    const quarter = place === 0 ? vector : s.vector(x86.VEXTRACTF[16], [vector], { immediate: place });
    for (let start = 0; start < 16; start += sizeOf(value)) storeLane(s, nextLane(), quarter, bytes, start);
  }
}

/** Stores the bytes from `start` on of a vector's low 128 bits. */
function storeLane(s: Selector, memory: Memory, vector: Operand, bytes: Element["bytes"], start: number): void {
  if (start === 0 && (bytes === 4 || bytes === 8)) s.effect(x86.STORE_FIRST[bytes], [memory, vector], XMM);
  else s.effect(x86.VPEXTR_STORE[bytes], [memory, vector], { bytes: 16, immediate: start / bytes });
}

/** Each 128 bits of four vectors get four rows, which are then transposed without crossing lanes. */
function loadColumns(s: Selector, { results, address, stride }: Of<"loadColumns">): void {
  const nextRow = walkLanes(s, address, stride);
  const rows: Virtual[] = [];
  for (let row = 0; row < s.vectorBytes / 4; row++) rows[row % 4] = withQuarter(s, rows[row % 4], row >> 2, nextRow());
  for (const [pair, unpack] of [x86.VUNPCKLPS, x86.VUNPCKHPS].entries()) {
    const columns = results.slice(2 * pair, 2 * pair + 2);
    if (!columns.some((column) => s.readCount(column) > 0)) continue;
    const interleaved = [s.vector(unpack, rows.slice(0, 2)), s.vector(unpack, rows.slice(2))];
    for (const [i, column] of columns.entries()) {
      const immediate = i === 0 ? 0b01_00_01_00 : 0b11_10_11_10;
      if (s.readCount(column) > 0) s.bind(column, s.vector(x86.VSHUFPS, interleaved, { immediate }));
    }
  }
}

function gather(s: Selector, { address, indices }: Of<"gather">): Virtual {
  const table = s.address(address);
  const base = table.index ? s.scalar(x86.LEA, [new Memory(table.base, 0, table.index)]) : table.base;
  const lanes = new Memory(base, table.offset, s.loaded(indices), 4);
  // The instruction merges into its result, so that starts as zeros, which depend on nothing.
  if (!s.avx512) return s.vector(x86.VGATHERDPS, [ZERO, lanes, s.pool.repeating([0xffffffff])]);
  setK1(s, 16);
  return s.vector(x86.VGATHERDPS_UNDER_K1, [ZERO, lanes], { masking: "keep" });
}
