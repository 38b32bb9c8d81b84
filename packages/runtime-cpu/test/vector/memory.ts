import type { Engine } from "../../src/engine.ts";
import { at, type Place } from "../../src/vector/assembler.ts";
import { type Builder, type Layout, laneBytes } from "../../src/vector/builder.ts";
import type { Element, LaneType, Register } from "../../src/vector/program.ts";
import { type Checks, expectSame, LANE_TYPES, opaque, Random, run, times } from "./harness.ts";

/** Each access has a slot of its own, with the elements around the middle and whole lanes at the start. */
const SLOT_BYTES = 2048;
const MIDDLE = 1024 + 3;

interface Form {
  readonly type: LaneType;
  readonly element: Element;
}

const FORMS: readonly Form[] = [
  ...LANE_TYPES.map((type) => ({ type, element: { bytes: laneBytes(type), signed: false } })),
  ...([1, 2] as const).flatMap((bytes) =>
    [false, true].map((signed) => ({ type: "i32", element: { bytes, signed } }) as const),
  ),
];

const describe = ({ type, element }: Form) => `${type} in ${element.bytes} bytes${element.signed ? ", signed" : ""}`;

/** Ways to spell one address. */
const SPELLINGS: readonly ((k: Builder, base: Register, offset: number) => Place)[] = [
  (_, base, offset) => at(base, offset),
  (k, base, offset) => at(base, opaque(k, offset)),
  (k, base, offset) => at(at(k.pointer(base, offset + 300), opaque(k, -100)), -200),
  (k, base, offset) => at(k.pointer(base, offset - 2 ** 30), 2 ** 30),
  (k, base, offset) => k.pointer(at(base, opaque(k, 1)), offset - 1),
];

interface Access {
  readonly name: string;
  build(k: Builder, elements: Place, lanes: Place): void;
  /** Does the same to the bytes of the slot. Bytes left open are `undefined`. */
  model(slot: (number | undefined)[]): void;
}

/** Compares every byte, so that a stray store is noticed. */
function checkAccesses(engine: Engine, accesses: readonly Access[]): void {
  const random = new Random(accesses.length);
  const memory = random.bytes(accesses.length * SLOT_BYTES);
  const output = run(engine, memory, (k, base) => {
    for (const [i, { build }] of accesses.entries()) {
      build(k, random.pick(SPELLINGS)(k, base, i * SLOT_BYTES + MIDDLE), at(base, i * SLOT_BYTES));
    }
  });
  for (const [i, { name, model }] of accesses.entries()) {
    const slot = Array.from(memory.subarray(i * SLOT_BYTES, (i + 1) * SLOT_BYTES));
    model(slot);
    expectSame(name, output.subarray(i * SLOT_BYTES), slot);
  }
}

/** Lane i gets the element at `offsets[i]` from the middle, if there is one. */
function modelLoad(slot: (number | undefined)[], { type, element }: Form, offsets: (number | undefined)[]): void {
  for (const [lane, offset] of offsets.entries()) {
    const own = slot.slice(MIDDLE + (offset ?? 0)).slice(0, element.bytes);
    const fill = element.signed && own.at(-1)! >= 128 ? 255 : 0;
    for (let byte = 0; byte < laneBytes(type); byte++) {
      slot[lane * laneBytes(type) + byte] = offset === undefined ? undefined : (own[byte] ?? fill);
    }
  }
}

interface Case {
  readonly stride: number | undefined;
  readonly count: number | undefined;
  readonly inRegisters: boolean;
}

function cases(lanes: number, { element }: Form): Case[] {
  const strides = [0, element.bytes, 3 * element.bytes, -element.bytes, -41, 1];
  return [false, true].flatMap((inRegisters) => [
    ...[undefined, ...times(lanes, (i) => i + 1)].map((count) => ({ stride: undefined, count, inRegisters })),
    ...strides.flatMap((stride) => [undefined, 1, lanes - 1].map((count) => ({ stride, count, inRegisters }))),
  ]);
}

function layoutOf(k: Builder, { element }: Form, { stride, count, inRegisters }: Case): Layout {
  const word = (value: number | undefined) => (inRegisters && value !== undefined ? opaque(k, value) : value);
  return { element, stride: word(stride), count: word(count) };
}

function checkLayouts(engine: Engine, access: (form: Form, layout: Case, lanes: number) => Omit<Access, "name">): void {
  const lanes = engine.target.vectorBytes / 4;
  for (const form of FORMS) {
    const named = (layout: Case) => ({
      name: `${describe(form)} ${JSON.stringify(layout)}`,
      ...access(form, layout, lanes),
    });
    checkAccesses(engine, cases(lanes, form).map(named));
  }
}

export const memoryChecks: Checks = {
  "loads follow every element, stride and count": (engine) =>
    checkLayouts(engine, (form, layout, lanes) => ({
      build: (k, elements, out) => k.store(out, k.load(form.type, elements, layoutOf(k, form, layout))),
      model: (slot) => {
        const { stride = form.element.bytes, count = lanes } = layout;
        modelLoad(
          slot,
          form,
          times(lanes, (lane) => (lane < count ? lane * stride : undefined)),
        );
      },
    })),

  "stores follow every element, stride and count, in lane order, and touch nothing else": (engine) =>
    checkLayouts(engine, (form, layout, lanes) => ({
      build: (k, elements, source) => k.store(elements, k.load(form.type, source), layoutOf(k, form, layout)),
      model: (slot) => {
        const { stride = form.element.bytes, count = lanes, inRegisters } = layout;
        const stored = stride === 0 && !inRegisters ? 1 : count;
        for (let lane = 0; lane < stored; lane++) {
          for (let byte = 0; byte < form.element.bytes; byte++) {
            slot[MIDDLE + lane * stride + byte] = slot[lane * laneBytes(form.type) + byte];
          }
        }
      },
    })),

  "a store with a count of zero stores nothing": (engine) =>
    checkAccesses(
      engine,
      FORMS.map((form) => ({
        name: describe(form),
        build: (k, elements, source) => k.store(elements, k.load(form.type, source), { ...form, count: opaque(k, 0) }),
        model: () => {},
      })),
    ),

  "gather takes indices of either sign": (engine) => {
    const random = new Random(3);
    const accesses = [...FORMS, ...FORMS, ...FORMS].map((form): Access => {
      const indices = times(engine.target.vectorBytes / 4, () => random.below(200) - 100);
      return {
        name: describe(form),
        build: (k, table, out) => k.store(out, k.gather(form.type, table, k.constant("i32", indices), form.element)),
        model: (slot) =>
          modelLoad(
            slot,
            form,
            indices.map((index) => index * form.element.bytes),
          ),
      };
    });
    checkAccesses(engine, accesses);
  },

  "loadColumns transposes": (engine) => {
    const lanes = engine.target.vectorBytes / 4;
    const accesses = [16, 4, 0, 52, -20, 7].map(
      (stride): Access => ({
        name: `stride ${stride}`,
        build: (k, rows, out) => {
          for (const [j, column] of k.loadColumns(rows, opaque(k, stride)).entries())
            k.store(at(out, j * lanes * 4), column);
        },
        model: (slot) =>
          modelLoad(
            slot,
            FORMS[0]!,
            times(4 * lanes, (i) => (i % lanes) * stride + Math.floor(i / lanes) * 4),
          ),
      }),
    );
    checkAccesses(engine, accesses);
  },

  "narrow words load with zeros and store their low bytes": (engine) => {
    const { wordBytes } = engine.target;
    const accesses = ([1, 2, 4, 8] as const).flatMap((bytes): Access[] => {
      const own = Math.min(bytes, wordBytes) as Element["bytes"];
      return [
        {
          name: `loadWord of ${own} bytes`,
          build: (k, element, out) => k.storeWord(out, k.loadWord(element, own)),
          model: (slot) => slot.splice(0, wordBytes, ...times(wordBytes, (i) => (i < own ? slot[MIDDLE + i] : 0))),
        },
        {
          name: `storeWord of an immediate in ${own} bytes`,
          build: (k, element) => k.storeWord(element, -2, own),
          model: (slot) => slot.fill(255, MIDDLE, MIDDLE + own).fill(254, MIDDLE, MIDDLE + 1),
        },
        {
          name: `copyElement of ${bytes} bytes`,
          build: (k, element, source) => k.copyElement(element, source, bytes),
          model: (slot) => slot.copyWithin(MIDDLE, 0, bytes),
        },
      ];
    });
    checkAccesses(engine, [...accesses, ...accesses, ...accesses]);
  },

  "a prefetch may name any address": (engine) =>
    checkAccesses(engine, [
      {
        name: "prefetch",
        build: (k, element) => {
          for (const place of [element, opaque(k, 0), opaque(k, -64)]) k.emit({ kind: "prefetch", address: at(place) });
        },
        model: () => {},
      },
    ]),
};
