const MAX_LENGTH = 64;

/** Gives each name one that every provider accepts, that is unique, and that is not `taken`. A legal name stays. */
export function legalNames(names: readonly string[], taken: readonly string[]): Map<string, string> {
  const used = new Set([...taken, ...names]);
  const lastNumbers = new Map<string, number>();

  function unused(base: string): string {
    let candidate = base;
    while (used.has(candidate)) {
      const number = (lastNumbers.get(base) ?? 1) + 1;
      lastNumbers.set(base, number);
      candidate = `${base.slice(0, MAX_LENGTH - `_${number}`.length)}_${number}`;
    }
    used.add(candidate);
    return candidate;
  }

  return new Map(names.map((name) => [name, legal(name) === name ? name : unused(legal(name))]));
}

function legal(name: string): string {
  // Gemini refuses a name that starts with a digit or a hyphen.
  return name
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![A-Za-z_])/, "_")
    .slice(0, MAX_LENGTH);
}
