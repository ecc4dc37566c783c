const partsOf = (path: string): string[] =>
  path
    .normalize()
    .toLowerCase()
    .split(/[\\/]+/)
    .filter(Boolean);

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A percent sign that starts no escape is part of the name.
    return text;
  }
}

/**
 * Gives a function from an old reference to the files that share the longest tail of its path. It only ever chooses
 * among `paths`, so no reference can lead anywhere else.
 */
export function locator(paths: string[]): (reference: string) => string[] {
  const byTail = new Map<string, string[]>();
  const tails = (path: string): string[] => partsOf(path).map((_, at, parts) => parts.slice(at).join("/"));
  for (const path of paths) {
    for (const tail of tails(path))
      byTail
        .set(tail, byTail.get(tail) ?? [])
        .get(tail)
        ?.push(path);
  }
  return (reference) => {
    const asUrl = decoded(reference.split(/[?#]/)[0] ?? "");
    const wanted = [...tails(reference), ...tails(asUrl)].filter((tail) => byTail.has(tail));
    const [longest = ""] = wanted.sort((one, other) => other.length - one.length);
    return byTail.get(longest) ?? [];
  };
}
