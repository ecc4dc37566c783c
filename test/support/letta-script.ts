import type { OfferedTool } from "../../src/shared/core/conversation.ts";
import type { Message } from "../../src/shared/loop/contracts/model.ts";

export interface Asked {
  agent: { id: string; name: string };
  /** The compiled system prompt. */
  prompt: string;
  /** The conversation so far, without the prompt and without Letta's own reminders. */
  messages: Exclude<Message, { role: "system" }>[];
  tools: OfferedTool[];
}

/** With a `status`, the model's service fails. */
export type Played = { text: string } | { calls: { name: string; input: unknown }[] } | { status: number };

/** Plays the model, one call at a time. If it throws, the model refuses the request with that message. */
export type Script = (asked: Asked) => Played | Promise<Played>;

/** What every scripted call uses. The cached tokens are among the input. */
export const USED = { input: 100, cached: 30, output: 10 };

export async function play(script: Script, asked: Asked): Promise<Played & { message?: string }> {
  try {
    return await script(asked);
  } catch (error) {
    return { status: 400, message: `The script threw ${error}` };
  }
}
