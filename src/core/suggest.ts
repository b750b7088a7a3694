/** ` Did you mean "x"?` for the known name that is closest to a mistyped one, or nothing if none is close. */
export function didYouMean(name: string, known: readonly string[]): string {
  const allowed = Math.max(2, Math.floor(name.length / 3));
  const [nearest] = known
    .filter((candidate) => Math.abs(candidate.length - name.length) <= allowed)
    .map((candidate) => ({ candidate, edits: editDistance(name.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowed && edits < name.length)
    .sort((a, b) => a.edits - b.edits);
  return nearest ? ` Did you mean "${nearest.candidate}"?` : "";
}

// The usual packages allocate a 256 KiB table when they load, which every run would pay for.
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replace = (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(replace, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
