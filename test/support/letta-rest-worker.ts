import { restLetta } from "../../src/shared/fleet/letta/rest.ts";

/** Makes an agent and talks to it from inside workerd. */
export default {
  async fetch(incoming: Request) {
    const letta = restLetta(await incoming.json());
    const agent_id = await letta.create({ name: "clerk", tags: [], system: "Brief.", files: [] });
    const tools = [{ name: "look", description: "Looks.", input_schema: {} }];
    const answer = async ([{ id }]) => [{ call_id: id, content: "A receipt.", is_error: false }];
    return Response.json(await letta.converse({ agent_id, text: "Look.", tools }, answer, { key: "one" }));
  },
};
