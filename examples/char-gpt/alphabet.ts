import { RlxError } from "@rlx/tensor";

/** The model's tokens are single characters, numbered by their place in a string. */
export class Alphabet {
  readonly characters: readonly string[];
  private readonly ids: ReadonlyMap<string, number>;

  constructor(characters: string) {
    this.characters = [...characters];
    this.ids = new Map(this.characters.map((character, id) => [character, id]));
  }

  /** The characters that a text has, in order. */
  static of(text: string): Alphabet {
    return new Alphabet([...new Set(text)].sort().join(""));
  }

  encode(text: string): number[] {
    return Array.from(text, (character) => {
      const id = this.ids.get(character);
      if (id !== undefined) return id;
      const known = JSON.stringify(this.characters.join(""));
      throw new RlxError(`the model does not know the character ${JSON.stringify(character)}; it knows ${known}`);
    });
  }

  decode(ids: Iterable<number>): string {
    return Array.from(ids, (id) => this.characters[id]).join("");
  }
}
