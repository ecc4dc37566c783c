import { configuredLetta } from "../../../../src/shared/adapters/letta/index.ts";
import { startLetta } from "../../../support/letta.ts";
import { conforms } from "../../../support/letta-conformance.ts";

conforms("the App Server's stand-in", async (script) => {
  const server = await startLetta({ script });
  return { ...server, letta: configuredLetta(server.variables) };
});
