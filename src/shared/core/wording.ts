export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

export const oneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ").trim();

/** Never leaves half of a character. */
export const clip = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;

/** `text` with no way to open or close one of `tags`, so that in a prompt it cannot end its own quotation. */
export const withoutTags = (text: string, ...tags: string[]): string =>
  text.replace(new RegExp(`<(?=\\s{0,9}/?\\s{0,9}(?:${tags.join("|")}))`, "gi"), "‹");

const NAMED = 5;

export const someOf = (names: string[]): string =>
  names.slice(0, NAMED).join(", ") + (names.length > NAMED ? ` and ${names.length - NAMED} more` : "");

/** To three places, with no trailing zero. */
export const scoreText = (score: number): string => String(Number(score.toFixed(3)));
