import { configuredLetta } from "../../src/shared/adapters/letta/index.ts";
import { fileContent } from "../support/letta-agents.ts";
import { conforms } from "../support/letta-conformance.ts";
import { startLetta } from "./letta.ts";

async function addAgent(server, { files, ...body }) {
  const { id } = (await server.command("agent_create", { body: { ...body, model: server.model } })).agent;
  for (const file of files) {
    await server.command("write_memory_file", {
      agent_id: id,
      path: `system/${file.name}.md`,
      content: fileContent(file),
    });
  }
  return id;
}

conforms("the App Server", async (script) => {
  const server = await startLetta({ script });
  return {
    letta: configuredLetta(server.variables),
    addAgent: (agent) => addAgent(server, agent),
    close: server.close,
  };
});
