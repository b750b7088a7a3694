import { asText } from "./draft.ts";

/** Builds text fields from streamed pieces. Appending with `+=` would copy the whole field each time on QuickJS. */
export class Fragments {
  readonly #fields = new Map<object, Map<string, string[]>>();

  append<Owner extends object>(owner: Owner, field: keyof Owner & string, piece: unknown): void {
    if (piece === undefined || piece === null) return;
    const fields = this.#fields.get(owner) ?? new Map<string, string[]>();
    const pieces = fields.get(field) ?? [asText(owner[field])];
    if (pieces.push(asText(piece)) === 2) this.#fields.set(owner, fields.set(field, pieces));
  }

  /** Writes each field to its owner. */
  join(): void {
    for (const [owner, fields] of this.#fields) {
      for (const [field, pieces] of fields) Object.assign(owner, { [field]: pieces.join("") });
    }
  }
}
