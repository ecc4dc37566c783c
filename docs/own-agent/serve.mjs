// Runs the agent on whichever wrapper and case Mazda asks for, until it is stopped.
import { connect } from "mazda";
import { MODEL, route } from "./agent.mjs";

const agent = connect("front-desk");
console.log("Serving front-desk. Ctrl-C stops it.");
await agent.serve(
  async (wrapper, { messages, expected, signal }) => {
    // A trial must change nothing, so here a tool only pretends.
    const result = await route(messages, wrapper.toolset, (team) => `Passed to ${team}.`, signal);
    if (expected === null) return result;
    if (result.output === expected) return { ...result, score: 1 };
    return { ...result, score: 0, feedback: `It went to ${result.output}, but ${expected} deals with this.` };
  },
  { version: MODEL },
);
