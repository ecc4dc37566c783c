import { notesAsText, rulesAsText } from "../../../src/shared/loop/wrapper-edit.ts";
import { createRuntime } from "../../../src/shared/runtime.ts";
import { page } from "./frame.tsx";
import { agentInput } from "./parts/agents.tsx";
import { Card, Heading } from "./parts/blocks.tsx";
import { Call, Field, Submit } from "./parts/forms.tsx";
import type { Html } from "./parts/html.ts";
import { partsOf } from "./parts/wrapper-diff.tsx";

/** HTML drops the first line end in a text box, so one is put there for it to drop. */
const Part = ({ label, name, text, rows }: { label: string; name: string; text: string; rows: number }): Html => (
  <Field label={label}>
    <textarea name={name} rows={rows} data-was={text} data-empty='""' spellcheck={false}>{`\n${text}`}</textarea>
  </Field>
);

page(
  { path: "/wrapper", summary: "The active wrapper, to read or to edit as a proposal", input: agentInput },
  async ({ services, href, may }, { agent }) => {
    const { id, wrapper } = await (await createRuntime(services, agent)).persistence.activeRevision();
    const to = `POST /v1/agents/${agent}/wrapper-edits`;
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
            Object.entries(partsOf(wrapper)).map(([part, text]) => [<h2>{part}</h2>, <pre>{text || "None."}</pre>])}
          <Call to={to} next="/proposals/{id}" done="Your edit is being tested." class="stack">
            <input type="hidden" name="revision_id" value={id} />
            <Part label="System message" name="system_message" text={wrapper.system_message} rows={7} />
            <Part label="Prompt template" name="prompt_template" text={wrapper.prompt_template} rows={4} />
            {wrapper.toolset.map(({ name, description }, at) => [
              <input type="hidden" name={`tools.${at}.name`} value={name} />,
              <Part
                label={`The description of ${name}`}
                name={`tools.${at}.description`}
                text={description}
                rows={2}
              />,
            ])}
            <Part
              label="Rules, one a line, as kind: value or kind (scope): value"
              name="rules"
              text={rulesAsText(wrapper)}
              rows={10}
            />
            <Part label="Notes, one a line" name="notes" text={notesAsText(wrapper)} rows={4} />
            <div class="row ends">
              <Field label="Why this edit?">
                <input name="reason" required />
              </Field>
              <Submit class="primary">Propose and test it</Submit>
            </div>
          </Call>
        </Card>
      </>
    );
    return { title: "Wrapper", section: "Improvement", body };
  },
);
