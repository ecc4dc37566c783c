/**
 * The brands of name-suggestion-index that trade in the United States, a line for each: its trade, its name and its
 * other names, with tabs between. `src/cli/local/brand-table.ts` makes it, and a build keeps only the text.
 */
export function brandTable(): string;
