import type { Entry } from "./config.ts";
import { isGitName } from "./disk.ts";

/** What is started, and those of its arguments that the operator did not write. */
interface Invocation {
  argv: string[];
  added: string[];
}

/** A path or a test's name. With `=` it could set a variable of make's, and with `@` read options from a file. */
const ARGUMENT = /^[\p{L}\p{N}_.][\p{L}\p{M}\p{N}_./:-]*$/u;
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}_./:=,+@%-]+$/u;

const wordsOf = (command: string): string[] => command.trim().split(/ +/);

const isPlainArgument = (word: string): boolean =>
  ARGUMENT.test(word) && !word.includes(":/") && !word.split(/[/:]/).some((part) => part === ".." || isGitName(part));

/** Its words, when a shell would do nothing but split it at the spaces. */
export function plainWords(command: string): string[] | null {
  const words = wordsOf(command);
  return words.every((word) => PLAIN_WORD.test(word)) && !words[0]?.includes("=") ? words : null;
}

export const inShell = (command: string): Invocation => ({ argv: ["/bin/sh", "-c", command], added: [] });

/** The document's name is a stranger's text, so it reaches the shell only as the value of a variable. */
const withDocument = (command: string): string => command.replace(/(["']?)\{document\}\1/g, () => '"$MAZDA_DOCUMENT"');

/** Null when it is not allowed. Only the operator's own text, to the letter, is given to a shell. */
export function invocationOf(entry: Entry, asked: string, approved: string | null = null): Invocation | null {
  const command = asked.trim();
  const own = [entry.test_command, ...entry.commands];
  if (command === entry.reprocess_command) return inShell(withDocument(command));
  if (own.includes(command) || (command === approved?.trim() && !command.includes("\0"))) return inShell(command);
  const words = wordsOf(command);
  for (const start of own.map(plainWords)) {
    if (!start?.every((word, index) => words[index] === word)) continue;
    const added = words.slice(start.length);
    // `env` finds the program, and exits with 127 as a shell does when there is none.
    if (added.every(isPlainArgument)) return { argv: ["/usr/bin/env", ...words], added };
  }
  return null;
}

export function whyNotAllowed(entry: Entry): string {
  const own = [entry.test_command, ...entry.commands].map((command) => `\`${command}\``).join(", ");
  return (
    `Only the repository's own commands can be run: ${own}. Paths inside the clone or names of tests may follow, ` +
    "but no options and nothing of the shell's. Programs outside the clone, such as those of the live checkout's " +
    "virtualenv, are not yours to use: the clone is already set up."
  );
}

/** One word of a POSIX shell's command line. */
export const shellWord = (text: string): string =>
  /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
