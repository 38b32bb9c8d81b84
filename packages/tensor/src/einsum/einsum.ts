import { type Dim, dims, formatShape, ShapeError } from "@rlx/ir";
import { lazy } from "../lazy/builder.ts";
import type { LazyNode } from "../lazy/node.ts";
import { type Contraction, contractionOrder } from "./order.ts";
import { type Label, parseEinsum } from "./spec.ts";

/** What a symbolic size counts as when an order is chosen. */
const ASSUMED_SIZE = 128;

/** A value whose axes have distinct labels. */
interface Labelled {
  readonly node: LazyNode;
  readonly labels: readonly Label[];
}

/** An einsum as views, sums and matmuls. The operands have one dtype. */
export function contract(spec: string, nodes: readonly LazyNode[]): LazyNode {
  const { operands, output } = parseEinsum(
    spec,
    nodes.map((node) => node.shape.rank),
  );
  const sizes = labelSizes(nodes, operands);
  const distinct = nodes.map((node, i) => dropBroadcastAxes(takeDiagonals(node, operands[i]!), sizes));
  const terms = distinct.map((term) =>
    sumAllBut(term, [...output, ...distinct.flatMap((other) => (other === term ? [] : other.labels))]),
  );

  const order = contractionOrder(
    terms.map((term) => term.labels),
    output,
    (label) => {
      const size = sizes.get(label);
      return typeof size === "number" ? size : ASSUMED_SIZE;
    },
  );
  const build = (step: Contraction): Labelled =>
    typeof step === "number" ? terms[step]! : multiply(build(step.left), build(step.right), step.labels, sizes);
  return arrange(build(order), output);
}

function labelSizes(nodes: readonly LazyNode[], operands: readonly (readonly Label[])[]): Map<Label, Dim> {
  const sizes = new Map<Label, Dim>();
  for (const [i, { shape }] of nodes.entries()) {
    for (const [axis, label] of operands[i]!.entries()) {
      const size = shape.dims[axis]!;
      const known = sizes.get(label) ?? 1;
      // Operands broadcast against each other, but a diagonal needs equal sizes.
      const isDiagonal = dims.equal(shape.dims[operands[i]!.indexOf(label)]!, size);
      if (!isDiagonal || (known !== 1 && size !== 1 && !dims.equal(known, size))) {
        const shapes = nodes.map((node) => formatShape(node.shape)).join(", ");
        throw new ShapeError(`the axes called "${/\d/.test(label) ? "..." : label}" differ in size among ${shapes}`);
      }
      if (known === 1) sizes.set(label, size);
    }
  }
  return sizes;
}

/** With two axes of size n merged, their diagonal is every (n + 1)th element. */
function takeDiagonals(node: LazyNode, labels: readonly Label[]): Labelled {
  const second = labels.findIndex((label, axis) => labels.indexOf(label) < axis);
  if (second < 0) return { node, labels };
  const first = labels.indexOf(labels[second]!);
  const size = node.shape.dims[first]!;
  if (typeof size !== "number") throw new ShapeError(`a diagonal needs a fixed size, got ${formatShape(node.shape)}`);

  const others = [...labels.keys()].filter((axis) => axis !== first && axis !== second);
  const merged = lazy.flatten(lazy.transpose(node, [...others, first, second]), -2);
  const diagonal = lazy.slice(
    merged,
    merged.shape.dims.map(() => 0),
    merged.shape.dims.with(-1, size),
    [...others.map(() => 1), size + 1],
  );
  return takeDiagonals(diagonal, [...others.map((axis) => labels[axis]!), labels[first]!]);
}

function dropBroadcastAxes(term: Labelled, sizes: ReadonlyMap<Label, Dim>): Labelled {
  const isBroadcast = (label: Label, axis: number): boolean =>
    term.node.shape.dims[axis] === 1 && sizes.get(label) !== 1;
  return dropAxes(term, isBroadcast, (node, axes) => lazy.squeeze(node, axes));
}

function sumAllBut(term: Labelled, needed: readonly Label[]): Labelled {
  return dropAxes(
    term,
    (label) => !needed.includes(label),
    (node, axes) => lazy.sum(node, axes),
  );
}

function dropAxes(
  term: Labelled,
  isDropped: (label: Label, axis: number) => boolean,
  drop: (node: LazyNode, axes: number[]) => LazyNode,
): Labelled {
  const axes = term.labels.flatMap((label, axis) => (isDropped(label, axis) ? [axis] : []));
  if (axes.length === 0) return term;
  return { node: drop(term.node, axes), labels: term.labels.filter((_, axis) => !axes.includes(axis)) };
}

function arrange({ node, labels }: Labelled, order: readonly Label[]): LazyNode {
  const permutation = order.map((label) => labels.indexOf(label));
  return permutation.every((axis, i) => axis === i) ? node : lazy.transpose(node, permutation);
}

function multiply(a: Labelled, b: Labelled, kept: readonly Label[], sizes: ReadonlyMap<Label, Dim>): Labelled {
  const shared = a.labels.filter((label) => b.labels.includes(label));
  const batch = shared.filter((label) => kept.includes(label));
  const inner = shared.filter((label) => !kept.includes(label));
  const rows = a.labels.filter((label) => !shared.includes(label));
  const columns = b.labels.filter((label) => !shared.includes(label));

  const sizesOf = (labels: readonly Label[]): Dim[] => labels.map((label) => sizes.get(label)!);
  const matrices = (term: Labelled, down: readonly Label[], across: readonly Label[]): LazyNode =>
    lazy.reshape(arrange(term, [...batch, ...down, ...across]), [
      ...sizesOf(batch),
      dims.product(sizesOf(down)),
      dims.product(sizesOf(across)),
    ]);
  const [left, right] = [matrices(a, rows, inner), matrices(b, inner, columns)];
  const product = inner.length > 0 ? lazy.matmul(left, right) : lazy.mul(left, right);
  const labels = [...batch, ...rows, ...columns];
  return { node: lazy.reshape(product, sizesOf(labels)), labels };
}
