import { target } from "../../../../src/shared/core/operation.ts";
import { proposeWrapperEdit } from "../../../../src/shared/loop/operations.ts";
import { notesAsText, rulesAsText } from "../../../../src/shared/loop/propose/wrapper-edit.ts";
import { page } from "../frame.tsx";
import { agentInput } from "../parts/agents.tsx";
import { Card, Heading } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { filesOf, partsOf } from "../parts/wrapper-diff.tsx";

/** HTML drops the first line end in a text box, so one is put there for it to drop. */
const Part = ({ label, name, text, rows }: { label: string; name: string; text: string; rows: number }): Html => (
  <Field label={label}>
    <textarea name={name} rows={rows} data-was={text} data-empty='""' spellcheck={false}>{`\n${text}`}</textarea>
  </Field>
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
          <a class="button" href={href("/improvement", { agent })}>
            Back to the proposals
          </a>
        </Heading>
        <Card>
          {!may(to) &&
            Object.entries(partsOf({ ...wrapper, memory_files: [] })).map(([part, text]) => [
              <h2>{part}</h2>,
              <pre>{text || "None."}</pre>,
            ])}
          <Call to={to} next="/proposals/{id}" done="Your edit is being tested." class="stack">
            <input type="hidden" name={fieldOf(proposeWrapperEdit, "revision_id")} value={id} />
            <Part
              label="System message"
              name={fieldOf(proposeWrapperEdit, "system_message")}
              text={wrapper.system_message}
              rows={7}
            />
            <Part
              label="Prompt template"
              name={fieldOf(proposeWrapperEdit, "prompt_template")}
              text={wrapper.prompt_template}
              rows={4}
            />
            {wrapper.toolset.map(({ name, description }, at) => [
              <input type="hidden" name={fieldOf(proposeWrapperEdit, `tools.${at}.name`)} value={name} />,
              <Part
                label={`The description of ${name}`}
                name={fieldOf(proposeWrapperEdit, `tools.${at}.description`)}
                text={description}
                rows={2}
              />,
            ])}
            <Part
              label="Rules, one a line, as kind: value or kind (scope): value"
              name={fieldOf(proposeWrapperEdit, "rules")}
              text={rulesAsText(wrapper)}
              rows={10}
            />
            <Part
              label="Notes, one a line"
              name={fieldOf(proposeWrapperEdit, "notes")}
              text={notesAsText(wrapper)}
              rows={4}
            />
            <div class="row ends">
              <Field label="Why this edit?">
                <input name={fieldOf(proposeWrapperEdit, "reason")} required />
              </Field>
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
