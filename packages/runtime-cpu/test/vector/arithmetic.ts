import type { Engine } from "../../src/engine.ts";
import { at } from "../../src/vector/assembler.ts";
import { type Builder, laneBytes, maskType, type Vector } from "../../src/vector/builder.ts";
import type { LaneType, VectorOperation } from "../../src/vector/program.ts";
import { type Checks, expectSame, LANE_TYPES, type Lane, lanesOf, opaque, Random, run, times } from "./harness.ts";

const FLOATS = ["f32", "f64"] as const;
const INTEGERS = ["i32", "i64"] as const;

const FLOAT_EDGES = [
  0,
  0.5,
  1,
  1.5,
  2.5,
  1e-42,
  5e-324,
  2 ** 23 + 1,
  2 ** 31 - 128,
  2 ** 31,
  3e38,
  1e308,
  Infinity,
  NaN,
];
const INTEGER_EDGES = [0n, 1n, 2n ** 24n + 1n, 2n ** 31n - 1n, 2n ** 31n, 2n ** 32n, 2n ** 63n - 1n, 2n ** 63n];

/** Rounds or wraps to the type. */
function fit(type: LaneType, value: Lane): Lane {
  if (type === "i32") return Number(BigInt.asIntN(32, BigInt(value)));
  if (type === "i64") return BigInt.asIntN(64, BigInt(value));
  return type === "f32" ? Math.fround(Number(value)) : Number(value);
}

/** The first two operands go through every pair of edge values, and then all are random. */
function samples(type: LaneType, operand: number): Lane[] {
  const isFloat = type[0] === "f";
  const edges = [...(isFloat ? FLOAT_EDGES : INTEGER_EDGES)].flatMap((value) => [value, -value]);
  const random = new Random(operand);
  return times(1024, (i) => {
    if (i < edges.length ** 2) return edges[Math.floor(i / edges.length ** (operand % 2) + operand) % edges.length]!;
    return isFloat ? Number(random.int64()) * 2 ** (random.below(40) - 70) : random.int64() >> BigInt(random.below(64));
  }).map((value) => fit(type, value));
}

interface Mapping {
  readonly name: string;
  readonly from: LaneType | readonly LaneType[];
  readonly to: LaneType;
  /** One list for each operand, in place of the samples. Its length is a multiple of 16. */
  readonly values?: readonly (readonly Lane[])[];
  build(k: Builder, a: Vector, b: Vector, c: Vector): Vector;
  /** Gives `undefined` where the IR leaves the result open. */
  expected(a: Lane, b: Lane, c: Lane): Lane | undefined;
}

function checkMapping(engine: Engine, { name, from, to, values, build, expected }: Mapping): void {
  const types = typeof from === "string" ? [from, from] : from;
  const inputs = values ?? types.map(samples);
  const { length } = inputs[0]!;
  const memory = new Uint8Array((types.length + 1) * length * 8);
  const start = (operand: number) => (operand + 1) * length * 8;
  for (const [operand, type] of types.entries()) Object.assign(lanesOf(type, memory, start(operand)), inputs[operand]);

  const output = run(engine, memory, (k, base) =>
    k.range(0, length, k.lanes, (i) => {
      const place = (type: LaneType) => at(base, k.times(i, laneBytes(type)));
      const operands = types.map((type, operand) => k.load(type, at(place(type), start(operand))));
      k.store(place(to), build(k, ...(operands as [Vector, Vector, Vector])));
    }),
  );
  const operandsAt = (i: number) => inputs.map((input) => input[i]!) as [Lane, Lane, Lane];
  const wanted = times(length, (i) => expected(...operandsAt(i))).map((x) => (x === undefined ? x : fit(to, x)));
  expectSame((i) => `${name} of ${types} (${operandsAt(i)}) to ${to}`, lanesOf(to, output), wanted);
}

function checkOperations<T extends Lane>(
  engine: Engine,
  types: readonly LaneType[],
  view: (lane: Lane) => T,
  table: Partial<Record<VectorOperation, (a: T, b: T) => T>>,
): void {
  for (const type of types) {
    for (const [name, meaning] of Object.entries(table)) {
      checkMapping(engine, {
        name,
        from: type,
        to: type,
        build: (k, ...operands) => k.op(name as VectorOperation, ...operands.slice(0, meaning.length)),
        expected: (a, b) => meaning(view(a), view(b)),
      });
    }
  }
}

function roundToEven(x: number): number {
  const nearest = Math.round(x);
  return nearest - x === 0.5 && nearest % 2 !== 0 ? Math.floor(x) : nearest;
}

function halfValue(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

const BITWISE = {
  and: (a: bigint, b: bigint) => a & b,
  or: (a: bigint, b: bigint) => a | b,
  xor: (a: bigint, b: bigint) => a ^ b,
  andNot: (a: bigint, b: bigint) => a & ~b,
};

const TESTS = {
  eq: (a: Lane, b: Lane) => a === b,
  lt: (a: Lane, b: Lane) => a < b,
  ne: (a: Lane, b: Lane) => a !== b,
  le: (a: Lane, b: Lane) => a <= b,
};

export const arithmeticChecks: Checks = {
  "integer arithmetic wraps": (engine) =>
    checkOperations(engine, INTEGERS, BigInt, {
      add: (a, b) => a + b,
      sub: (a, b) => a - b,
      mul: (a, b) => a * b,
      ...BITWISE,
    }),

  "float arithmetic rounds as IEEE 754 says": (engine) =>
    checkOperations(engine, FLOATS, Number, {
      add: (a, b) => a + b,
      sub: (a, b) => a - b,
      mul: (a, b) => a * b,
      div: (a, b) => a / b,
      sqrt: Math.sqrt,
      floor: Math.floor,
      ceil: Math.ceil,
      trunc: Math.trunc,
      round: roundToEven,
    }),

  "min and max give their second operand beside a NaN or an equal": (engine) =>
    checkOperations(engine, [...FLOATS, "i32"], Number, {
      min: (a, b) => (TESTS.lt(a, b) ? a : b),
      max: (a, b) => (TESTS.lt(b, a) ? a : b),
    }),

  "bitwise operations work on the bits of floats": (engine) => {
    for (const float of FLOATS) {
      const type = maskType(float);
      for (const [name, meaning] of Object.entries(BITWISE)) {
        checkMapping(engine, {
          name: `${float} ${name}`,
          from: type,
          to: type,
          build: (k, a, b) =>
            k.reinterpret(k.op(name as VectorOperation, k.reinterpret(a, float), k.reinterpret(b, float)), type),
          expected: (a, b) => meaning(BigInt(a), BigInt(b)),
        });
      }
    }
  },

  "a literal stands on either side": (engine) => {
    for (const type of LANE_TYPES) {
      checkMapping(engine, {
        name: "7 - (a + 3) * 2",
        from: [type],
        to: type,
        values: [times(16, (i) => fit(type, i))],
        build: (k, a) => k.sub(7, k.mul(k.add(a, 3), 2)),
        expected: (a) => 7 - (Number(a) + 3) * 2,
      });
    }
    const build = (k: Builder, a: Vector) => k.div(1, a);
    checkMapping(engine, { name: "1 / a", from: ["f64"], to: "f64", build, expected: (a) => 1 / Number(a) });
  },

  "multiplyAdd rounds once exactly when the target says so": (engine) => {
    const random = new Random(1);
    for (const type of LANE_TYPES) {
      const factor = () => fit(type, random.int64() >> (laneBytes(type) === 4 ? 40n : 20n));
      const [a, b] = [times(256, factor), times(256, factor)];
      const c = a.map((x, i) => (i % 2 ? factor() : fit(type, -BigInt(x) * BigInt(b[i]!))));
      const product = (exact: bigint) => (engine.target.fma ? exact : BigInt(fit(type, exact)));
      checkMapping(engine, {
        name: "multiplyAdd",
        from: [type, type, type],
        to: type,
        values: [a, b, c],
        build: (k, x, y, z) => k.multiplyAdd(x, y, z),
        expected: (x, y, z) => product(BigInt(x) * BigInt(y)) + BigInt(z),
      });
    }
  },

  "comparisons give masks": (engine) => {
    for (const type of LANE_TYPES) {
      for (const test of type[0] === "f" ? (["eq", "lt", "ne", "le"] as const) : (["eq", "lt"] as const)) {
        checkMapping(engine, {
          name: test,
          from: type,
          to: maskType(type),
          build: (k, a, b) => k.compare(test, a, b),
          expected: (a, b) => (TESTS[test](a, b) ? -1 : 0),
        });
      }
    }
  },

  "select takes a mask of either width, also one that is combined and used again": (engine) => {
    for (const compared of LANE_TYPES) {
      for (const type of LANE_TYPES) {
        checkMapping(engine, {
          name: "select",
          from: [type, type, compared],
          to: type,
          build: (k, a, b, c) => {
            const negative = k.compare("lt", c, 0);
            const small = k.op("andNot", k.compare("lt", c, 2), negative);
            return k.select(negative, a, k.select(small, 5, b));
          },
          expected: (a, b, c) => (c < 0 ? a : c < 2 ? 5 : b),
        });
      }
    }
  },

  "shifts fill with zeros or with the sign": (engine) => {
    for (const type of INTEGERS) {
      const width = laneBytes(type) * 8;
      for (const bits of [0, 1, 16, 31, 32, 33, 63].filter((count) => count < width)) {
        const meanings = {
          left: (a: bigint) => a << BigInt(bits),
          right: (a: bigint) => BigInt.asUintN(width, a) >> BigInt(bits),
          rightSigned: (a: bigint) => a >> BigInt(bits),
        };
        for (const direction of ["left", "right", "rightSigned"] as const) {
          checkMapping(engine, {
            name: `shift ${direction} by ${bits}`,
            from: [type],
            to: type,
            build: (k, a) => k.shift(direction, a, bits),
            expected: (a) => meanings[direction](BigInt(a)),
          });
        }
      }
    }
  },

  "conversions keep the order of lanes": (engine) => {
    const truncate = (a: Lane) => (a > -(2 ** 31) - 1 && a < 2 ** 31 ? Math.trunc(Number(a)) : undefined);
    for (const from of LANE_TYPES) {
      for (const to of LANE_TYPES) {
        if ([from, to].includes("i64") && from[0] !== to[0]) continue;
        const expected = from[0] === "f" && to === "i32" ? truncate : (a: Lane) => a;
        checkMapping(engine, { name: "convert", from: [from], to, build: (k, a) => k.convert(a, to), expected });
      }
    }
  },

  "halves convert exactly, with ties to even, where the target has them": (engine) => {
    if (!engine.target.halfConversions) return;
    checkMapping(engine, {
      name: "fromHalf",
      from: ["i32"],
      to: "f32",
      values: [times(65536, (bits) => bits)],
      build: (k, a) => k.lanewise("fromHalf", "f32", [a]),
      expected: (bits) => halfValue(Number(bits)),
    });
    const cases = new Map<Lane, number>();
    for (let step = 0; step < 4096; step++) {
      const bits = (0x7bff - step * 7) | ((step & 2) << 14);
      const [low, high] = [halfValue(bits), bits === 0x7bff ? 65536 : halfValue(bits + 1)];
      for (const [quarters, up] of [0, 0, bits & 1, 1].entries())
        cases.set(low + ((high - low) * quarters) / 4, bits + up);
    }
    checkMapping(engine, {
      name: "toHalf",
      from: ["f32"],
      to: "i32",
      values: [[...cases.keys()]],
      build: (k, a) => k.lanewise("toHalf", "i32", [a]),
      expected: (value) => cases.get(value),
    });
  },

  "constants, exchanges and folds put each value in its lane": (engine) => {
    const lanes = engine.target.vectorBytes / 4;
    const result = (type: LaneType, build: (k: Builder) => Vector) =>
      lanesOf(
        type,
        run(engine, new Uint8Array(lanes * 8), (k, base) => k.store(base, build(k))),
      );
    for (const type of LANE_TYPES) {
      const values = samples(type, 0).slice(-lanes);
      expectSame(
        `${type} constant`,
        result(type, (k) => k.constant(type, values)),
        values,
      );
      for (const value of samples(type, 0).slice(0, 28)) {
        expectSame(
          `${type} constant`,
          result(type, (k) => k.constant(type, value)),
          Array(lanes).fill(value),
        );
      }
      for (let distance = 1; distance < lanes; distance *= 2) {
        const exchanged = result(type, (k) => k.exchange(k.constant(type, values), distance));
        expectSame(
          `${type} exchange ${distance}`,
          exchanged,
          times(lanes, (i) => values[i ^ distance]),
        );
      }
      const sum = result(type, (k) =>
        k.foldLanes(
          k.constant(
            type,
            times(lanes, (i) => 2 ** i),
          ),
          (a, b) => k.add(a, b),
        ),
      );
      expectSame(`${type} fold`, sum, Array(lanes).fill(fit(type, 2 ** lanes - 1)));
    }
    const counted = result("i32", (k) => k.add(k.add(k.laneNumbers(), k.splat(opaque(k, -9))), k.splat(2)));
    expectSame(
      "laneNumbers and splat",
      counted,
      times(lanes, (i) => i - 7),
    );
  },

  "firstLane keeps its sign, and signBits has a bit for each lane": (engine) => {
    const lanes = engine.target.vectorBytes / 4;
    for (const type of INTEGERS) {
      const memory = new Random(2).bytes(lanes * 8);
      const values = lanesOf(type, memory);
      values[0] = fit(type, -40);
      const output = run(engine, memory, (k, base) => {
        const vector = k.load(type, base);
        k.storeWord(base, k.signBits(k.compare("lt", vector, 0)), 4);
        k.storeWord(at(base, 4), k.least(k.firstLane(k.convert(vector, "i32")), 0), 4);
      });
      const bits = times(lanes, (i) => (values[i]! < 0 ? 2 ** i : 0)).reduce((a, b) => a + b);
      expectSame(type, lanesOf("i32", output), [bits, -40]);
    }
  },
};
