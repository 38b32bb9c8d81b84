// The built-in text: small tales from a grammar. A model first learns their words, then their sentences, and last that
// a tale keeps to its characters.
import { Tensor } from "@rlx/tensor";

const WORDS: Readonly<Record<string, readonly string[]>> = {
  animal: ["fox", "heron", "badger", "crow", "hare", "toad", "goat", "wren", "mole", "lynx", "beetle", "pike"],
  trait: ["clever", "sleepy", "proud", "hungry", "patient", "small", "restless", "kind", "stubborn", "young"],
  place: ["mill", "river", "orchard", "old bridge", "lighthouse", "market", "well", "marsh", "ruined tower"],
  thing: ["lantern", "silver key", "map", "loaf", "bell", "red boat", "ladder", "jar of honey", "feather"],
  time: ["One morning", "At dusk", "Late in winter", "After the rain", "On a windy night", "Before sunrise"],
  went: ["walked", "hurried", "crept", "wandered", "raced", "limped"],
  virtue: ["patience", "a good friend", "a kind word", "an early start", "a full belly", "plain truth"],
};

/** A tale has one line from each list. `{x}` is drawn anew each time, and `{x1}` once for the tale. */
const PLOT: readonly (readonly string[])[] = [
  [
    "{time}, a {trait} {animal1} found a {thing1} near the {place1}.",
    "There was once a {trait} {animal1} who kept a {thing1} at the {place1}.",
    "{time}, the {animal1} {went} to the {place1} with a {thing1}.",
  ],
  [
    '"Is that your {thing1}?" asked the {animal2}.',
    'A {trait} {animal2} saw the {thing1} and said, "I lost one just like it."',
    '"Lend me the {thing1}," said the {animal2}, "and I will show you the {place}."',
  ],
  [
    '"We can share it," said the {animal1}, and the {animal2} agreed.',
    "The {animal1} said nothing, and {went} away from the {animal2}.",
    '"First bring me a {thing}," said the {animal1} to the {animal2}.',
  ],
  [
    "So they {went} to the {place}, and left the {thing1} behind.",
    "But the wind rose, and the {thing1} was never seen again.",
    "{time}, the {animal2} came back, and they both laughed.",
  ],
  ["Moral: {virtue} is worth more than a {thing1}.", "Moral: even a {trait} {animal} needs {virtue}."],
];

const TALES = 800;
const DRAWS_PER_TALE = 32;

export function stories(): string {
  const draws = Tensor.rand([TALES, DRAWS_PER_TALE], 0).toArray() as number[][];
  return draws.map(tale).join("\n");
}

function tale(draws: number[]): string {
  const pick = (choices: readonly string[]): string => choices[Math.floor(draws.pop()! * choices.length)]!;
  const cast = new Map<string, string>();
  const fill = (slot: string, kind: string, role: string): string => {
    const taken = [...cast.values()];
    const word = cast.get(slot) ?? pick(WORDS[kind]!.filter((each) => !taken.includes(each)));
    if (role) cast.set(slot, word);
    return word;
  };
  return PLOT.map((lines) => `${pick(lines).replace(/\{([a-z]+)(\d?)\}/g, fill)}\n`).join("");
}
