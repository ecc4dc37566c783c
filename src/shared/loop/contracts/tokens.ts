import type { ToolDescription } from "./wrapper.ts";

const CHARACTERS_PER_TOKEN = 4;

/** An estimate, for where no model has counted. Both sides of a comparison use the same one. */
export const estimateTokens = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

export const totalTokens = (texts: string[]): number => texts.reduce((sum, text) => sum + estimateTokens(text), 0);

export const toolsetTokens = (toolset: ToolDescription[]): number =>
  totalTokens(toolset.flatMap(({ name, description }) => [name, description]));
