export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, unknown: 4 } as const;

export const EXIT_MEANINGS: Record<number, string> = {
  [EXIT.done]: "done",
  [EXIT.failed]: "failed or refused",
  [EXIT.usage]: "bad usage",
  [EXIT.waiting]: "done, but something waits for a person or a service",
  [EXIT.unknown]: "`check` could not tell",
};

export const EXIT_HELP = [
  "\nExit codes:",
  ...Object.entries(EXIT_MEANINGS).map(([code, meaning]) => `  ${code}  ${meaning}`),
].join("\n");
