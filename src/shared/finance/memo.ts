/** Of a round of receipts, and then some. A parsed text is many times its own size, and a Worker has 128 MB. */
const CHARACTERS_KEPT = 250_000;
const LONGEST_KEPT = 20_000;

/**
 * Keeps what a pure parser made of the latest texts, since reading, dating and posting a receipt each ask for it. They share
 * the result, so none may change it.
 */
export function recently<Detail extends string | undefined, Result>(
  parse: (text: string, detail: Detail) => Result,
): (text: string, detail: Detail) => Result {
  const kept = new Map<string, Result>();
  let characters = 0;
  return (text, detail) => {
    if (text.length > LONGEST_KEPT) return parse(text, detail);
    const key = JSON.stringify([detail, text]);
    const known = kept.get(key);
    if (known !== undefined) return known;
    characters += key.length;
    if (characters > CHARACTERS_KEPT) {
      kept.clear();
      characters = key.length;
    }
    const result = parse(text, detail);
    kept.set(key, result);
    return result;
  };
}

/** Works a result out once for each object, and keeps it as long as the object lives. */
export function oncePer<Key extends object, Result>(work: (key: Key) => Result): (key: Key) => Result {
  const kept = new WeakMap<Key, { result: Result }>();
  return (key) => {
    const known = kept.get(key) ?? { result: work(key) };
    kept.set(key, known);
    return known.result;
  };
}
