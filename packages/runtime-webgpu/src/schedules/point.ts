import { byteSize, DeviceError, isSigned } from "@rlx/ir";
import { type Access, type Affine, canFault, type Kernel, type Store, type Term } from "@rlx/runtime";
import { type Operation, operate } from "../wgsl/operations.ts";
import type { Shader } from "../wgsl/shader.ts";
import { cast, typeOf } from "../wgsl/values.ts";
import { type Coordinates, movesInQuads, range, valueAt } from "./axes.ts";
import { faultSlotOf } from "./faults.ts";

/** A value at four neighbouring points, or just one where they are all the same. */
export type Lanes = readonly string[];

export const laneOf = (lanes: Lanes, lane: number): string => lanes[lane % lanes.length]!;

/** A kernel with more terms is bound by arithmetic, and four copies of it would only be slow to compile. */
const MOST_TERMS_IN_QUADS = 48;

/** The axis, if a thread should take four points of it at once. */
export function quadAxis({ extents, terms }: Kernel, axis: number | undefined): number | undefined {
  return axis !== undefined && extents[axis]! % 4 === 0 && terms.length <= MOST_TERMS_IN_QUADS ? axis : undefined;
}

/** Emits a kernel's elementwise terms, each once, at one point or at four along `laneAxis`. */
export class Point {
  private readonly shader: Shader;
  private readonly kernel: Kernel;
  readonly coordinates: Coordinates;
  private readonly laneAxis: number | undefined;
  private values = new Map<number, Lanes>();

  constructor(shader: Shader, kernel: Kernel, coordinates: Coordinates, laneAxis?: number) {
    this.shader = shader;
    this.kernel = kernel;
    this.coordinates = coordinates;
    this.laneAxis = laneAxis;
  }

  /** A point in a nested scope, which starts with the values that this one has. */
  within(coordinates: Coordinates, laneAxis = this.laneAxis): Point {
    const inner = new Point(this.shader, this.kernel, coordinates, laneAxis);
    inner.values = new Map(this.values);
    return inner;
  }

  /** Gives the value of a term that is not elementwise. */
  define(id: number, value: Lanes): void {
    this.values.set(id, value);
  }

  value(id: number): Lanes {
    if (!this.values.has(id)) this.values.set(id, this.compute(this.kernel.terms[id]!));
    return this.values.get(id)!;
  }

  store({ access, value, indices }: Store): void {
    const { shader } = this;
    const [lanes, memory] = [this.value(value), shader.memory(access.buffer)];
    const { places, isQuad } = this.reach(access, indices, this.kernel.terms[value]!);
    if (isQuad) {
      shader.line(`${memory.call("storeQuad", places[0]!, `vec4(${range(4).map((i) => laneOf(lanes, i))})`)};`);
    } else for (const [i, place] of places.entries()) shader.line(`${memory.call("store", place, laneOf(lanes, i))};`);
  }

  /** The elements that an access reaches, given the terms that are its lookups' indices. */
  places(access: Access, indices: readonly number[]): Lanes {
    const { shader, kernel } = this;
    let places = this.affine(access);
    for (const [i, { extent, stride }] of access.lookups.entries()) {
      const [last, step] = [shader.size(Math.max(extent - 1, 0)), shader.size(stride)];
      const index = (x: string) => cast(kernel.terms[indices[i]!]!.dtype, "i32", x);
      places = this.zip(
        [places, this.value(indices[i]!)],
        (at, x) => `${at} + clamp(${index(x)}, 0, ${last}) * ${step}`,
      );
    }
    return places;
  }

  private reach(access: Access, indices: readonly number[], { dtype }: Term): { places: Lanes; isQuad: boolean } {
    const isQuad =
      this.laneAxis !== undefined &&
      byteSize(dtype) <= 4 &&
      movesInQuads(this.kernel, access, this.laneAxis) &&
      indices.every((index) => this.value(index).length === 1);
    return { places: this.places(access, indices), isQuad };
  }

  private affine(affine: Affine): Lanes {
    const { shader, laneAxis } = this;
    const first = valueAt(shader, affine, this.coordinates);
    if (laneAxis === undefined || affine.strides[laneAxis] === 0) return [first];
    const stride = affine.strides[laneAxis] === 1 ? "1" : shader.sizeAt(affine.strides, laneAxis);
    return range(4).map((lane) => `(${first} + ${lane} * ${stride})`);
  }

  private zip(operands: readonly Lanes[], spell: (...values: string[]) => string): Lanes {
    const count = Math.max(...operands.map(({ length }) => length));
    return range(count).map((lane) => this.shader.let(spell(...operands.map((lanes) => laneOf(lanes, lane)))));
  }

  private compute(term: Term): Lanes {
    const { shader } = this;
    switch (term.kind) {
      case "literal":
        return [shader.let(shader.literal(term.dtype, term.value))];
      case "coordinate":
        return this.zip([this.affine(term.at)], (at) => cast("i32", term.dtype, at));
      case "load": {
        const memory = shader.memory(term.access.buffer);
        const { places, isQuad } = this.reach(term.access, term.operands, term);
        if (!isQuad) return this.zip([places], (place) => memory.call("load", place));
        const quad = shader.let(memory.call("loadQuad", places[0]!));
        return range(4).map((lane) => `${quad}[${lane}]`);
      }
      case "bounded":
        return this.bounded(term);
      case "apply":
        return this.apply(term);
      default:
        throw new DeviceError(`webgpu: a ${this.kernel.family} kernel cannot hold a ${term.kind} term`);
    }
  }

  /** A stray index goes on as it is, since lookups clamp theirs. */
  private bounded(term: Term & { kind: "bounded" }): Lanes {
    const { shader } = this;
    const { dtype } = this.kernel.terms[term.operands[0]!]!;
    const [low, high] = [term.low, term.high].map((end) => shader.let(shader.literal("i64", end)));
    return this.zip([this.value(term.operands[0]!)], (x) => {
      const wide = shader.let(cast(dtype, "i64", x));
      const isHuge = isSigned(dtype) ? "" : ` | isNegative64(${wide})`;
      const isStray = `signedLess64(${wide}, ${low}) | signedLess64(${high}, ${wide})${isHuge}`;
      shader.if(isStray, () => shader.raise(faultSlotOf(term), wide));
      return `i32(${wide}.x)`;
    });
  }

  private apply(term: Term & { kind: "apply" }): Lanes {
    const { shader } = this;
    const { op } = term;
    const operands = term.operands.map((operand) => this.value(operand));
    const { dtype } = this.kernel.terms[term.operands[0]!]!;
    if (op.kind === "cast") return this.zip(operands, (x) => cast(dtype, op.dtype, x));
    if (op.kind === "where") return this.zip(operands, (holds, a, b) => `select(${b}, ${a}, ${holds} != 0u)`);
    if (canFault(term)) {
      const isZero = operands[1]!.map((divisor) => `all(${divisor} == ${typeOf(dtype)}())`).join(" | ");
      shader.if(isZero, () => shader.raise(faultSlotOf(term), "vec2u()"));
    }
    return this.zip(operands, (a, b) => operate(op.kind as Operation, dtype, a, b));
  }
}
