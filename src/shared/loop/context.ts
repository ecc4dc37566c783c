import type { Context } from "../contracts/runtime.ts";
import { estimateTokens } from "./tokens.ts";

/** Notes in their order, for as long as they fit the wrapper's token budget. */
export const createContext = (): Context => ({
  notes({ memory, context_strategy }) {
    let room = context_strategy.token_budget;
    return memory.filter((note) => {
      room -= estimateTokens(note.text);
      return room >= 0;
    });
  },
});
