// Once: give Mazda the agent's first wrapper, and requests that are labelled with the right team.
import { readFileSync } from "node:fs";
import { connect } from "mazda";
import { SYSTEM, TOOLS } from "./agent.mjs";

const lines = readFileSync(new URL("cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");
const agent = connect("front-desk");
await agent.register({ wrapper: { system_message: SYSTEM, toolset: TOOLS } });
await agent.addCases(lines.map((line) => JSON.parse(line)));
console.log(`Registered front-desk, with ${lines.length} cases.`);
