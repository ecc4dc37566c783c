import type { ContextRule } from "../core/context-rule.ts";

/** Latin letters that Unicode does not split into a letter and an accent. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };

/** Lower case, without accents or apostrophes. Marks in other scripts are letters of the word, and stay. */
export function fold(text: string): string {
  return text
    .replace(/['’‘`´ʼ™℠]/g, "")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/[ßæœøłđðþı]/g, (letter) => PLAIN[letter] ?? letter);
}

export function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Letters and digits alone, because scans lose and add spaces. */
export function squash(text: string): string {
  return wordsOf(text).join("");
}

/** Where the whole words that spell `squashed` end in `words`, however they are spaced; -1 when none do. */
export function endOfPhrase(words: readonly string[], squashed: string): number {
  for (let start = 0; start < words.length; start++) {
    let run = "";
    for (let end = start; end < words.length && squashed.startsWith(run); end++) {
      run += words[end];
      if (run === squashed) return end + 1;
    }
  }
  return -1;
}

/** The squashed values of the rules of one kind. */
export function phrasesOf(rules: readonly ContextRule[], kind: string): string[] {
  return rules.flatMap((rule) => (rule.kind === kind ? squash(rule.value) || [] : []));
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

const LOOKALIKES: Record<string, string> = { o: "0", i: "1", l: "1", s: "5", b: "8", rn: "m" };

/** The same for squashed texts that differ only in characters that a scan confuses. */
export function shapeOf(squashed: string): string {
  return squashed.replace(/rn|[oilsb]/g, (found) => LOOKALIKES[found] ?? found);
}
