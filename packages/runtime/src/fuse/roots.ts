import { type Dim, dims, type OpOfKind } from "@rlx/ir";
import type { Lowered } from "../simplify/lowered.ts";
import { Axis, along, fixed, scaleAndAdd } from "./coordinates.ts";
import { type Draft, type DraftMeaning, Slot } from "./draft.ts";
import { inline, lookUp } from "./inline.ts";
import { broadcastFrom, flatten, type Position, positionOn } from "./position.ts";
import type { Worksheet } from "./worksheet.ts";

/** A value and the buffer that it goes to. */
interface Root {
  readonly sheet: Worksheet;
  readonly value: Lowered;
  readonly buffer: number;
}

const axesOver = (extents: readonly Dim[]): Axis[] => extents.map((extent) => new Axis(extent));

/** Starts the kernels that write a value to its buffer. */
export function materialise(sheet: Worksheet, value: Lowered, buffer: number): void {
  const root = { sheet, value, buffer };
  const { op } = value;
  if (op.kind === "concat") concat(root, op);
  else if (op.kind === "pad") pad(root, op);
  else if (op.kind === "scatterAlong") scatter(root, op);
  else if (op.kind === "attention") attention(root, op);
  else if (op.kind === "cumulative" || op.kind === "argsort") alongAxis(root, op);
  else {
    const kernel = sheet.start("map", axesOver(value.shape.dims));
    const demand = { kernel, position: positionOn(kernel.outer), slot: new Slot() };
    store(kernel, demand.slot, buffer, demand.position);
    inline(sheet, value, demand);
  }
}

export function store(kernel: Draft, value: Slot, buffer: number, position: Position): void {
  kernel.stores.push({ value, access: { buffer, at: flatten(position), lookups: [] } });
}

/** Starts a kernel that writes `source`, broadcast to `extents`, into a box within the root. */
export function fillBox(
  { sheet, value, buffer }: Root,
  source: Lowered,
  extents: readonly Dim[] = value.shape.dims,
  corner: readonly Dim[] = [],
): void {
  if (extents.includes(0)) return;
  const kernel = sheet.start("map", axesOver(extents));
  if (source !== value) kernel.origins.push(value.origin);
  const within = kernel.outer.map(along);
  const coordinates = within.map((at, axis) => scaleAndAdd(at, 1, fixed(corner[axis] ?? 0)));
  const slot = sheet.need(source, kernel, broadcastFrom(within, source.shape.dims));
  store(kernel, slot, buffer, { extents: value.shape.dims, coordinates });
}

/** Each part is computed straight into its place, so no kernel needs a mask. */
function concat(root: Root, { axis }: OpOfKind<"concat">): void {
  const corner: Dim[] = root.value.shape.dims.map(() => 0);
  const boxes = root.value.inputs.map((part) => {
    const box = { part, corner: [...corner] };
    corner[axis] = dims.add(corner[axis]!, part.shape.dims[axis]!);
    return box;
  });
  for (const box of boxes.reverse()) fillBox(root, box.part, box.part.shape.dims, box.corner);
}

function pad(root: Root, { before, after }: OpOfKind<"pad">): void {
  const [input, fill] = root.value.inputs as [Lowered, Lowered];
  const extents = [...root.value.shape.dims];
  const corner: Dim[] = extents.map(() => 0);
  for (const [axis, size] of input.shape.dims.entries()) {
    fillBox(root, fill, extents.with(axis, before[axis]!), corner);
    fillBox(root, fill, extents.with(axis, after[axis]!), corner.with(axis, dims.add(before[axis]!, size)));
    extents[axis] = size;
    corner[axis] = before[axis]!;
  }
  fillBox(root, input, extents, corner);
}

function scatter(root: Root, { axes: indexed, reduction }: OpOfKind<"scatterAlong">): void {
  const { sheet, value, buffer } = root;
  const [data, updates, ...indices] = value.inputs as [Lowered, Lowered, ...Lowered[]];
  if (updates.shape.numElements !== 0) {
    const axes = axesOver(updates.shape.dims);
    // Two updates can only collide if they agree on every axis that is not indexed.
    const outer = axes.filter((_, axis) => !indexed.includes(axis));
    const ordered = axes.filter((_, axis) => indexed.includes(axis));
    const kernel = sheet.start("scatter", outer, ordered);
    kernel.origins.push(value.origin);
    const { position, lookups } = lookUp(sheet, kernel, data, indexed, indices, axes.map(along));
    const slot = sheet.need(updates, kernel, positionOn(axes));
    kernel.stores.push({ value: slot, access: { buffer, at: flatten(position), lookups }, reduction });
  }
  fillBox(root, data);
}

function storeTerm(
  { value, buffer }: Root,
  kernel: Draft,
  meaning: DraftMeaning,
  operands: Slot[],
  axes: Axis[],
): void {
  const slot = new Slot();
  slot.content = { meaning, dtype: value.shape.dtype, operands };
  kernel.origins.push(value.origin);
  store(kernel, slot, buffer, { extents: value.shape.dims, coordinates: axes.map(along) });
}

function alongAxis(root: Root, op: OpOfKind<"cumulative" | "argsort">): void {
  const input = root.value.inputs[0]!;
  const axes = input.shape.dims.map((extent, axis) => new Axis(extent, axis !== op.axis));
  const family = op.kind === "argsort" ? "sort" : "cumulative";
  const kernel = root.sheet.start(family, axes.toSpliced(op.axis, 1), [axes[op.axis]!]);
  const meaning: DraftMeaning =
    op.kind === "argsort"
      ? { kind: "argsort", count: op.count, descending: op.descending }
      : { kind: "cumulative", reduction: op.reduction };
  storeTerm(root, kernel, meaning, [root.sheet.needInMemory(input, kernel, positionOn(axes))], axes);
}

function attention(root: Root, op: OpOfKind<"attention">): void {
  const { sheet, value } = root;
  const [q, k, v] = value.inputs as [Lowered, Lowered, Lowered];
  const batch = axesOver(value.shape.dims.slice(0, -2));
  const sizes = [q.shape.dims.at(-2)!, k.shape.dims.at(-2)!, q.shape.dims.at(-1)!, v.shape.dims.at(-1)!];
  const [query, key, depth, valueDepth] = sizes.map((size) => new Axis(size, false)) as [Axis, Axis, Axis, Axis];
  const kernel = sheet.start("attention", batch, [query, key, depth, valueDepth]);
  // The key length has rank 0, so any axes will do for it.
  const lastAxes = [
    [query, depth],
    [key, depth],
    [key, valueDepth],
    [query, key],
  ];
  const operands = value.inputs.map((input, i) => {
    const coordinates = [...batch, ...(lastAxes[i] ?? [])].map(along);
    return sheet.needInMemory(input, kernel, broadcastFrom(coordinates, input.shape.dims));
  });
  storeTerm(root, kernel, op, operands, [...batch, query, valueDepth]);
}
