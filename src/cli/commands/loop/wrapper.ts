import { getWrapper } from "../../../shared/loop/operations.ts";
import { connect } from "../../connect.ts";
import { type AgentOptions, agentCommand } from "../../options.ts";
import { section, show } from "../../output.ts";

export const wrapper = agentCommand("wrapper")
  .description("show the active wrapper as the model is given it")
  .action(async (options: AgentOptions): Promise<void> => {
    const active = await connect(options).call(getWrapper, { agent: options.agent });
    show(options, active, [
      `Revision ${active.revision_id}`,
      ...section("System prompt:", active.system_prompt.split("\n")),
      ...section("Prompt template:", active.prompt_template.split("\n")),
      ...section(
        "Tools:",
        active.toolset.map(({ name, description }) => `${name}: ${description}`),
      ),
      ...(active.memory_files ?? []).flatMap(({ name, text }) => section(`system/${name}.md:`, text.split("\n"))),
    ]);
  });
