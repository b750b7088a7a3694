const MASK = "[redacted]";
/** Shorter values are placeholders such as `not-needed`, and masking them would garble ordinary text. */
const MIN_LENGTH = 12;

/** The credentials that a run has seen, so that none of them reaches a model, the output or a file. */
export class Secrets {
  /** Longest first, so that a secret that contains another is masked whole. */
  #values: string[] = [];
  /** As they stand inside a JSON string. */
  #escaped: string[] = [];

  add(value: string | undefined): void {
    const secret = value?.trim() ?? "";
    if (secret.length < MIN_LENGTH || this.#values.includes(secret)) return;
    this.#values = [...this.#values, secret].sort((a, b) => b.length - a.length);
    this.#escaped.push(JSON.stringify(secret).slice(1, -1));
  }

  redact(text: string): string {
    return this.#values.reduce((rest, secret) => (rest.includes(secret) ? rest.replaceAll(secret, MASK) : rest), text);
  }

  /** Masks every string in plain JSON data. */
  redactDeep<T>(data: T): T {
    const json = JSON.stringify(data);
    if (!this.#escaped.some((secret) => json.includes(secret))) return data;
    return JSON.parse(json, (_, value: unknown) => (typeof value === "string" ? this.redact(value) : value));
  }

  /** Masks text that arrives in pieces, holding back an ending that may be the start of a secret. */
  redactStream(write: (text: string) => void): { push(text: string): void; end(): void } {
    let held = "";
    return {
      push: (text) => {
        const masked = this.redact(held + text);
        const cut = this.#undecidedFrom(masked);
        held = masked.slice(cut);
        if (cut > 0) write(masked.slice(0, cut));
      },
      end: () => {
        if (held) write(held);
        held = "";
      },
    };
  }

  #undecidedFrom(text: string): number {
    let from = text.length;
    for (const secret of this.#values) {
      const first = secret.charAt(0);
      let at = text.indexOf(first, text.length - secret.length);
      while (at !== -1 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at !== -1) from = Math.min(from, at);
    }
    return from;
  }
}
