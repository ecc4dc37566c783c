import { sha256 } from "../../../core/digest.ts";

const SLUG_WORDS = 5;
const SLUG_CHARACTERS = 48;

/** What differs between two sightings of one defect. Other numbers and names stay: they tell defects apart. */
const PASSING = [
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g,
  /\b\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:z| ?utc|[+-]\d\d:?\d\d)?|\b\d{8}[t_-]\d{6}z?\b|\b\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?\b/g,
  /(?<=\b(?:seen|observed|reported|filed|again|run|ran) (?:on |at |of )?)\d{4}-\d\d-\d\d\b/g,
  /\b(?:run|doc|trace|req|job|rev|exp|msg)[_-](?=[\w-]{0,60}\d)[\w-]{1,60}/g,
  /\b(?:run|run[_ ]id|pid|attempt|request[_ ]id)[ :=#]{1,3}(?=[\w-]{0,60}\d)[\w-]{1,60}/g,
  /\b0x[\da-f]{6,16}\b|\b(?=[a-f]{0,63}\d)[\da-f]{12,64}\b|\b1\d{9}\b/g,
  /\/tmp\/(?:tmp[\w-]{1,40}|pytest-of-[\w-]{1,40}\/pytest-\d{1,6})/g,
  /(?<=", line )\d{1,7}|(?<=\.(?:py|[jt]s):)\d{1,7}(?::\d{1,5})?|(?<=\b(?:in|after|took) )\d{1,7}(?:\.\d{1,6})? ?(?:ms|s|seconds)\b/g,
];

const ERROR = /\b(\w{1,60}(?:error|exception))(?:: ?|\()["'`]([^"'`]{1,80})["'`]/;
/** Words that any account of an error may have or lack. */
const FILLER =
  /^(?:an?|the|its?|this|that|which|is|are|was|has|have|with|on|in|for|of|when|whenever|if|and|again|still|seen|(?:raise|crash|fail|throw|die)(?:e?[sd])?|threw)$/;
const ABSENT = /^(?:no|without|lacks?|lacking|missing)$/;

/** An error with its value says enough that the other words may come in any order. None may be added or left out. */
function gistOf(text: string, words: string[]): string[] {
  const [, error, value] = ERROR.exec(text) ?? [];
  if (!error || !value) return words;
  const terms = words
    .filter((word) => !FILLER.test(word) && word !== error && word !== value)
    .map((word) => (ABSENT.test(word) ? "no" : word.replace(/(?<=[a-z]{2}[^s])s$/, "")));
  return [error, value, ...[...new Set(terms)].sort()];
}

const slugOf = (text: string): string =>
  (text.toLowerCase().match(/[a-z\d]+/g) ?? []).slice(0, SLUG_WORDS).join("-").slice(0, SLUG_CHARACTERS);

const hashed = async (text: string): Promise<string> =>
  `${slugOf(text) || "bug"}-${(await sha256(text)).slice(0, 10)}`.replace("--", "-");

/** Safe in a branch's name and in a URL. */
export async function bugIdOf(given: string | null, description: string, run_id: string | null): Promise<string> {
  if (given) {
    const slug = given.replace(/ +/g, "-");
    return /^[a-z\d][\w-]{0,79}$/i.test(slug) ? slug : hashed(given.toLowerCase());
  }
  const lower = description.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  const steady = PASSING.reduce((text, passing) => text.replace(passing, " "), lower);
  // A run's id may have any form, but a short one may be a word of the description too.
  const runless = run_id && run_id.length >= 6 ? steady.replaceAll(run_id.toLowerCase(), " ") : steady;
  const words = runless.match(/[\p{L}\p{N}_]+|[<>=+%/]|-(?=\d)/gu) ?? [runless];
  return hashed(
    gistOf(
      runless,
      words.filter((word) => word !== "run"),
    ).join(" "),
  );
}

/** One spelling for one folder, as far as can be told without the disk. */
export const tidyPath = (path: string | null | undefined): string | null =>
  path
    ?.trim()
    .replace(/(?<!:)\/(?:\.?\/)+/g, "/")
    .replace(/(?<=.)\/\.?$/, "") || null;
