export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, unknown: 4 } as const;

export const EXIT_HELP = `
Exit codes:
  ${EXIT.done}  done
  ${EXIT.failed}  failed or refused
  ${EXIT.usage}  bad usage
  ${EXIT.waiting}  done, but something waits for a person
  ${EXIT.unknown}  \`check\` could not tell`;
