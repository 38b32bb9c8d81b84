import { RlxError } from "@rlx/tensor";

/** The model's tokens are single characters, numbered by their place in a string. */
export class Alphabet {
  readonly characters: readonly string[];

  constructor(characters: string) {
    this.characters = [...characters];
  }

  encode(text: string): number[] {
    return Array.from(text, (character) => {
      const id = this.characters.indexOf(character);
      if (id >= 0) return id;
      const known = JSON.stringify(this.characters.join(""));
      throw new RlxError(`the model does not know the character ${JSON.stringify(character)}; it knows ${known}`);
    });
  }

  decode(ids: Iterable<number>): string {
    return Array.from(ids, (id) => this.characters[id]).join("");
  }
}
