import { target } from "../../../../src/shared/core/operation.ts";
import { proposeWrapperEdit } from "../../../../src/shared/loop/operations.ts";
import { notesAsText, rulesAsText } from "../../../../src/shared/loop/propose/wrapper-edit.ts";
import { page } from "../frame.tsx";
import { agentInput, filesOf, partsOf } from "../parts/agents.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Heading, LinkButton } from "../parts/blocks.tsx";
import { Call, type FieldName, fieldOf, Input, replied, Submit, TextBox } from "../parts/forms.tsx";

const part = (label: string, name: FieldName<typeof proposeWrapperEdit>, text: string, rows: number): Html => (
  <TextBox label={label} name={name} text={text} rows={rows} data-was={text} data-empty='""' spellcheck={false} />
);

page(
  { path: "/wrapper", summary: "The active wrapper, to read or to edit as a proposal", input: agentInput },
  async ({ services, href, may }, { agent }) => {
    const { persistence, package: own } = await services.runtimeOf(agent);
    const { id, wrapper } = await persistence.activeRevision();
    const files = Object.entries(filesOf(wrapper.memory_files ?? (own.profile.llm === "letta" ? own.memoryFiles : [])));
    const to = target(proposeWrapperEdit, { agent });
    const body = (
      <>
        <Heading
          title={`The wrapper of ${agent}`}
          about={`This is ${id}. An edit changes nothing until it has been tested and approved.`}
        >
          <LinkButton to={href("/improvement", { agent })}>Back to the proposals</LinkButton>
        </Heading>
        <Card>
          {!may(to) &&
            Object.entries(partsOf({ ...wrapper, memory_files: [] })).map(([part, text]) => [
              <h2>{part}</h2>,
              <pre>{text || "None."}</pre>,
            ])}
          <Call
            to={to}
            next={`/proposals/${replied(proposeWrapperEdit, "id")}`}
            done="Your edit is being tested."
            class="stack"
          >
            <input type="hidden" name={fieldOf(proposeWrapperEdit, "revision_id")} value={id} />
            {part("System message", "system_message", wrapper.system_message, 7)}
            {part("Prompt template", "prompt_template", wrapper.prompt_template, 4)}
            {wrapper.toolset.map(({ name, description }, at) => [
              <input type="hidden" name={fieldOf(proposeWrapperEdit, `tools.${at}.name`)} value={name} />,
              part(`The description of ${name}`, `tools.${at}.description`, description, 2),
            ])}
            {part("Rules, one a line, as kind: value or kind (scope): value", "rules", rulesAsText(wrapper), 10)}
            {part("Notes, one a line", "notes", notesAsText(wrapper), 4)}
            <div class="row ends">
              <Input label="Why this edit?" name={fieldOf(proposeWrapperEdit, "reason")} required />
              <Submit class="primary">Propose and test it</Submit>
            </div>
          </Call>
        </Card>
        {files.length > 0 && (
          <Card title="Memory files">
            <p class="faint">Letta has these in every prompt. An edit keeps them as they are.</p>
            {files.map(([path, text]) => [<h3>{path}</h3>, <pre>{text}</pre>])}
          </Card>
        )}
      </>
    );
    return { title: "Wrapper", section: "Improvement", body };
  },
);
