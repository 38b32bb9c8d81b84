import { type DType, isFloat, isInteger, type Value } from "@rlx/ir";
import { isNumeric, type Move, type Moves, type Sketch } from "../sketch.ts";

const hasBits = (dtype: DType): boolean => !isFloat(dtype);

/** Mostly a value that is well away from the edge of an op's domain, and now and then the raw one. */
const positive = (g: Sketch, x: Value): Value => (g.random.chance(0.1) ? x : g.add(g.abs(x), g.like(x, 0.5)));
const modest = (g: Sketch, x: Value): Value => (g.random.chance(0.2) ? x : g.clamp(x, -3, 3));

function withPartner(g: Sketch, x: Value): [Value, Value] {
  return g.random.shuffled([x, g.partner(x)]) as [Value, Value];
}

const arithmetic = (g: Sketch, x: Value): Value =>
  g[g.random.oneOf(["add", "add", "sub", "mul", "mul", "maximum", "minimum"])](...withPartner(g, g.as(x, isNumeric)));

const simple = (g: Sketch, x: Value): Value => g[g.random.oneOf(["neg", "abs", "relu", "square"])](g.as(x, isNumeric));

function smooth(g: Sketch, x: Value): Value {
  const bounded = ["tanh", "erf", "sin", "cos", "sigmoid", "atan", "hardSigmoid"] as const;
  const ramps = ["gelu", "geluApprox", "silu", "softplus", "mish", "elu", "leakyRelu", "hardSwish"] as const;
  return g[g.random.oneOf([...bounded, ...ramps])](g.floats(x));
}

const growing = (g: Sketch, x: Value): Value =>
  g[g.random.oneOf(["exp", "exp", "exp", "expm1", "sinh", "cosh"])](modest(g, g.floats(x)));

const ofPositive = (g: Sketch, x: Value): Value =>
  g[g.random.oneOf(["sqrt", "rsqrt", "log", "log1p", "reciprocal"])](positive(g, g.floats(x)));

function cast(g: Sketch, x: Value): Value {
  const dtype = g.dtype((own) => own !== x.shape.dtype);
  return g.cast(isFloat(dtype) || g.random.chance(0.5) ? x : g.steadied(x), dtype);
}

function divide(g: Sketch, x: Value): Value {
  const y = g.as(x, isNumeric);
  const [a, b] = withPartner(g, y);
  if (isInteger(a.shape.dtype)) {
    return g[g.random.oneOf(["div", "rem", "floorDiv", "mod"])](a, g.where(g.eq(b, g.like(b, 0)), g.like(b, 7), b));
  }
  if (g.random.chance(0.7))
    return g.random.chance(0.3) ? g.div(y, g.like(y, g.random.oneOf([2, 3, -0.25]))) : g.div(a, positive(g, b));
  return g[g.random.oneOf(["rem", "floorDiv", "mod"])](g.steadied(a), positive(g, g.steadied(b)));
}

function power(g: Sketch, x: Value): Value {
  const base = g.as(x, isNumeric);
  if (isInteger(base.shape.dtype)) return g.pow(base, g.partner(base));
  const exponent = g.random.oneOf([0, 1, 2, 3, -1, 0.5, 1.5, undefined, undefined]);
  if (exponent === undefined) return g.pow(positive(g, base), modest(g, g.partner(base)));
  return g.pow([0, 1, 2, 3].includes(exponent) ? base : positive(g, base), g.like(base, exponent));
}

function condition(g: Sketch, x: Value): Value {
  const operands = withPartner(g, x).map((operand) => g.steadied(operand)) as [Value, Value];
  return g[g.random.oneOf(["eq", "ne", "lt", "le", "gt", "ge"])](...operands);
}

function choose(g: Sketch, x: Value): Value {
  const mask = g.random.chance(0.5) ? condition(g, x) : g.partner(x, "bool");
  return g.where(mask, ...withPartner(g, x));
}

function logic(g: Sketch, x: Value): Value {
  const bits = g.as(g.steadied(x), hasBits);
  const kind = g.random.oneOf(["not", "and", "or", "xor", "maximum", "minimum"]);
  return kind === "not" ? g.not(bits) : g[kind](...withPartner(g, bits));
}

function shift(g: Sketch, x: Value): Value {
  const bits = g.as(g.steadied(x), isInteger);
  const count = g.random.chance(0.5)
    ? g.partner(bits)
    : g.like(bits, g.random.oneOf([0, 1, 3, 7, 8, 16, 31, 32, 63, 64]));
  return g[g.random.oneOf(["shiftLeft", "shiftRight"])](bits, count);
}

function stepped(g: Sketch, x: Value): Value {
  const steps = g.steadied(g.floats(x));
  return g[g.random.oneOf(["floor", "ceil", "round", "sign", "isNaN", "isFinite"])](g.mul(steps, g.like(steps, 0.25)));
}

/** Adds each element's coordinate on one axis, or the size of that axis. */
function addCoordinate(g: Sketch, x: Value): Value {
  const y = g.as(x, isNumeric);
  const axis = g.axis(y);
  const size = y.shape.dims[axis]!;
  const term = g.random.chance(0.3)
    ? g.dimension(size)
    : g.reshape(
        g.iota(size),
        y.shape.dims.map((own, i) => (i === axis ? own : 1)),
      );
  return g.add(y, g.cast(g.rem(term, g.like(term, 11)), y.shape.dtype));
}

/** One elementwise op at random, whose result has the dims of `x`. */
export function map(g: Sketch, x: Value): Value {
  const onFloats = isFloat(x.shape.dtype) ? 1 : 0.2;
  const move = g.random.weighted([
    [12, arithmetic],
    [3, simple],
    [4 * onFloats, smooth],
    [2 * onFloats, growing],
    [2 * onFloats, ofPositive],
    [onFloats, stepped],
    [3, cast],
    [2, divide],
    [1, power],
    [2, choose],
    [1, condition],
    [3 - 2.5 * onFloats, logic],
    [2 - 1.7 * onFloats, shift],
    [x.shape.rank > 0 ? 1 : 0, addCoordinate],
  ]);
  return move(g, x);
}

/** From none to `most` elementwise ops. */
export function maps(g: Sketch, x: Value, most: number): Value {
  return Array.from({ length: g.random.integer(0, most) }).reduce<Value>((y) => map(g, y), x);
}

/** Both operands broadcast. */
const outer: Move = (g, x) => {
  const y = g.unsqueeze(g.as(x, isNumeric), g.random.integer(0, x.shape.rank));
  const sizes = y.shape.dims.map((size) => (size === 1 ? g.size(y.shape.dims) : g.random.oneOf([size, 1])));
  return g[g.random.oneOf(["add", "mul", "maximum"])](y, g.operand(sizes, y.shape.dtype));
};

/** More values are live at once than there are registers, or there are more ops than one kernel takes. */
const crowd: Move = (g, x) => {
  const y = g.as(x, isNumeric);
  const count = g.most(...y.shape.dims) <= 100 ? g.random.oneOf([12, 40, 120]) : 8;
  const terms = Array.from({ length: count }, (_, i) => g.minimum(g.add(y, g.like(y, i)), g.partner(y)));
  const total = terms.reduce((a, b) => g.add(a, b));
  return terms.reduce((a, b) => g.sub(b, a), total);
};

export const elementwiseMoves: Moves = {
  map: [22, map],
  mapChain: [4, (g, x) => maps(g, map(g, x), 4)],
  outer: [3, outer],
  crowd: [0.3, crowd],
  atan2: [0.5, (g, x) => g.atan2(...withPartner(g, positive(g, g.floats(x))))],
  random: [0.7, (g, x) => g[g.random.oneOf(["rand", "randn"])](g.source([], g.dtype(isInteger)), x.shape.dims)],
};
