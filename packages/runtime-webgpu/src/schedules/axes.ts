import { elementCount } from "@rlx/ir";
import type { Access, Affine, Kernel } from "@rlx/runtime";
import type { Shader } from "../wgsl/shader.ts";

/** An i32 expression for some of a kernel's axes. The others are at 0. */
export type Coordinates = ReadonlyMap<number, string>;

export const range = (count: number, start = 0): number[] => Array.from({ length: count }, (_, i) => start + i);

export const powerOfTwoAbove = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(count, 1)));

export const outerAxes = ({ outerRank }: Kernel): number[] => range(outerRank);

export const innerAxes = ({ extents, outerRank }: Kernel): number[] => range(extents.length - outerRank, outerRank);

export const countOver = ({ extents }: Kernel, axes: readonly number[]): number =>
  elementCount(axes.map((axis) => extents[axis]!));

/** The access of a term that is known to be a load. */
export function accessOf({ terms }: Kernel, id: number): Access {
  return (terms[id] as { access: Access }).access;
}

/** The quotient and the remainder of a number that is not negative. Unsigned division is the cheaper one. */
export function divide(shader: Shader, index: string, divisor: string): [string, string] {
  const quotient = shader.let(`i32(u32(${index}) / u32(${divisor}))`);
  return [quotient, shader.let(`${index} - ${quotient} * ${divisor}`)];
}

/** The point of some axes that has this number in row-major order, added to the coordinates of `others`. */
export function unravel(
  shader: Shader,
  { extents }: Kernel,
  axes: readonly number[],
  index: string,
  others: Coordinates = new Map(),
): Coordinates {
  const coordinates = new Map(others);
  let rest = index;
  for (const axis of axes.slice(1).reverse()) {
    const [quotient, remainder] = divide(shader, rest, shader.sizeAt(extents, axis));
    coordinates.set(axis, remainder);
    rest = quotient;
  }
  return axes.length > 0 ? coordinates.set(axes[0]!, rest) : coordinates;
}

/** How far some coordinates move an affine. Only strides of 0 and 1 are written into the code. */
export function displacement(shader: Shader, { strides }: Affine, coordinates: Coordinates): string {
  const parts = [...coordinates]
    .filter(([axis]) => strides[axis] !== 0)
    .map(([axis, at]) => (strides[axis] === 1 ? `(${at})` : `(${at}) * ${shader.sizeAt(strides, axis)}`));
  return parts.join(" + ") || "0";
}

export const valueAt = (shader: Shader, affine: Affine, coordinates: Coordinates): string =>
  shader.let(`${shader.size(affine.offset)} + ${displacement(shader, affine, coordinates)}`);

/** Whether four steps along an axis, from a multiple of four, always reach one aligned quad. */
export function movesInQuads(kernel: Kernel, { offset, strides, lookups }: Access, axis: number): boolean {
  const jumps = [offset, kernel.extents[axis]!, ...strides.toSpliced(axis, 1), ...lookups.map(({ stride }) => stride)];
  return strides[axis] === 1 && jumps.every((jump) => jump % 4 === 0);
}

/** For each term, the axes along which its value can change. */
export function axesOfTerms(kernel: Kernel): ReadonlySet<number>[] {
  const sets: Set<number>[] = [];
  for (const term of kernel.terms) {
    const strides = term.kind === "load" ? term.access.strides : term.kind === "coordinate" ? term.at.strides : [];
    const own = range(strides.length).filter((axis) => strides[axis] !== 0);
    const axes = [...own, ...term.operands.flatMap((operand) => [...sets[operand]!])];
    const folds = term.kind === "reduce" || term.kind === "product";
    sets.push(new Set(folds ? axes.filter((axis) => axis < kernel.outerRank) : axes));
  }
  return sets;
}
