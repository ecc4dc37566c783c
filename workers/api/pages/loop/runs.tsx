import { z } from "zod";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { forPage } from "../../../../src/shared/core/plain.ts";
import { Verdict } from "../../../../src/shared/core/verdict.ts";
import { scoreText } from "../../../../src/shared/core/wording.ts";
import { MAZDA } from "../../../../src/shared/documents/contracts/reading.ts";
import { ReceiptFields } from "../../../../src/shared/finance/contracts/receipt.ts";
import type { Review } from "../../../../src/shared/loop/contracts/reviews.ts";
import { RunMode, type ToolCallRecord, type Trace } from "../../../../src/shared/loop/contracts/trace.ts";
import { getRun } from "../../../../src/shared/loop/operations.ts";
import { page } from "../frame.tsx";
import { AgentTabs, agentInput, asText } from "../parts/agents.tsx";
import type { Html } from "../parts/blocks.tsx";
import { Card, Checks, Empty, Facts, Heading, LinkButton, Name, Pager, Status, Table, Tile } from "../parts/blocks.tsx";
import { Filter, Select } from "../parts/forms.tsx";
import { day, dollars, inWords, moment, money } from "../parts/words.ts";
import { path } from "../visit.ts";

const GIST_CHARACTERS = 80;

const Conversation = z.array(z.object({ role: z.string(), content: z.string() })).min(1);

function gistOf({ input, output, subject }: Trace): string {
  const fields = ReceiptFields.safeParse(output).data;
  if (fields)
    return (
      [fields.vendor, fields.total_cents !== null && money(fields.total_cents, fields.currency)]
        .filter(Boolean)
        .join(" · ") || subject
    );
  const named = z.object({ name: z.string(), bug_id: z.string(), text: z.string() }).partial().safeParse(input).data;
  const name = named?.name ?? named?.bug_id ?? named?.text ?? Conversation.safeParse(input).data?.at(-1)?.content;
  return (name ?? (typeof input === "string" ? input : JSON.stringify(input))).slice(0, GIST_CHARACTERS) || subject;
}

const CORRECTED = "A person corrected it";

const verdictOf = (trace: Trace): string => (trace.outage ? "outage" : trace.judgement.verdict);
const tokensOf = ({ usage }: Trace): string => (usage.input_tokens + usage.output_tokens).toLocaleString("en-US");

const input = {
  ...agentInput,
  verdict: Verdict.optional(),
  mode: RunMode.default("live"),
  cursor: PageQuery.shape.cursor,
};

page({ path: "/runs", summary: "An agent's runs", input }, async ({ services, href, entity }, query) => {
  const { agent, ...filter } = query;
  const [names, { items, next_cursor }] = await Promise.all([
    services.agentNames(),
    services.traces.list(agent, { ...filter, limit: 50, in_hindsight: true, ...(agent === MAZDA && { entity }) }),
  ]);
  const corrected = await services.traces.corrected(items.map(({ id }) => id));
  const body = (
    <>
      <Heading title="Runs" about="Each reading, with the judge's evidence and the Trainer's report." />
      <AgentTabs at="/runs" names={names} agent={agent} />
      <Card>
        <Filter at="/runs" button="Filter">
          <input type="hidden" name="agent" value={agent} />
          <Select
            label="Verdict"
            name="verdict"
            choices={{ "": "Any", pass: "Pass", needs_review: "Needs review", fail: "Fail" }}
            value={filter.verdict}
          />
          <Select label="Mode" name="mode" choices={{ live: "Live", experiment: "Experiments" }} value={filter.mode} />
        </Filter>
        <Table
          label="Runs"
          columns={[
            ["Run", "third"],
            "Verdict",
            ["Why", "roomy"],
            ["Revision", "roomy"],
            ["Tokens", "figure roomy"],
            ["Cost", "figure roomy"],
          ]}
          empty={
            filter.verdict
              ? "No run has this verdict."
              : `No run yet. Each ${agent === MAZDA ? "receipt that is read" : "task"} makes one.`
          }
        >
          {items.map((trace) => (
            <tr>
              <td>
                <Name to={href(path`/runs/${trace.id}`)}>{gistOf(trace)}</Name>
                <p class="faint small">{moment(trace.started_at)}</p>
              </td>
              <td>
                <Status of={corrected.includes(trace.id) ? "fail" : verdictOf(trace)} />
                {trace.judgement.score !== undefined && (
                  <p class="faint small">Score {scoreText(trace.judgement.score)}</p>
                )}
              </td>
              <td class="roomy faint">
                {corrected.includes(trace.id) ? CORRECTED : inWords(trace.judgement.failure_type ?? "")}
              </td>
              <td class="roomy">{trace.revision_id}</td>
              <td class="figure roomy">{tokensOf(trace)}</td>
              <td class="figure roomy">{dollars(trace.usage.cost_microdollars)}</td>
            </tr>
          ))}
        </Table>
        <Pager at="/runs" query={query} next={next_cursor} />
      </Card>
    </>
  );
  return { title: "Runs", section: "Runs", body };
});

function Output({ output }: { output: unknown }): Html {
  const fields = ReceiptFields.safeParse(output).data;
  if (!fields) return <pre>{asText(output)}</pre>;
  const { vendor, date, total_cents, currency, category } = fields;
  const unread = "Not read";
  const total = total_cents === null ? unread : money(total_cents, currency);
  return (
    <Facts
      facts={{
        Vendor: vendor ?? unread,
        Date: date ? day(date) : unread,
        Total: total,
        Category: category ? inWords(category) : "None",
      }}
    />
  );
}

const ToolCall = ({ name, input, decision, result, run }: ToolCallRecord): Html => (
  <details>
    <summary>
      <code>{name}</code> <Status of={decision} />
      {run && (
        <span class="faint">
          {" "}
          {[run.agent, run.revision_id, dollars(run.usage.cost_microdollars)].filter(Boolean).join(" · ")}
        </span>
      )}
    </summary>
    <div class="stack">
      <pre>{asText(input)}</pre>
      {run && run.tool_calls.length > 0 && (
        <div class="nested">
          {run.tool_calls.map((call) => (
            <ToolCall {...call} />
          ))}
        </div>
      )}
      <pre>{asText(result)}</pre>
    </div>
  </details>
);

const TrainerReport = ({ review }: { review: Review | undefined }): Html => (
  <Card title="The Trainer's report" actions={review && <Status of={review.verdict} />}>
    {review ? (
      <>
        <p>{review.summary}</p>
        <Checks checks={review.checks} />
        {review.coaching.length > 0 && [
          <h3>Coaching</h3>,
          <ul>
            {review.coaching.map((advice) => (
              <li>{advice}</li>
            ))}
          </ul>,
        ]}
      </>
    ) : (
      <Empty>The Trainer reviews live runs, a moment after they end. There is no review of this one.</Empty>
    )}
  </Card>
);

page(
  { path: "/runs/{id}", summary: "A run's trace, evidence, verdict and review", input: { id: z.string() } },
  async ({ services, read, href }, { id }) => {
    const [trace, [review]] = await Promise.all([read(getRun, { id }), services.reviews.get([id])]);
    const [runtime, document, [corrected]] = await Promise.all([
      services.runtimeOf(trace.agent),
      services.documents.get(trace.subject),
      services.traces.corrected([id]),
    ]);
    const { judgement, tool_calls, versions } = trace;
    const body = (
      <>
        <Heading
          title={gistOf(trace)}
          about={`${inWords(trace.mode)} run of ${trace.agent} · ${moment(trace.started_at)}`}
        >
          {document && <LinkButton to={href(`/documents/${document.id}`)}>Open the document</LinkButton>}
        </Heading>
        <div class="tiles">
          <Tile
            figure={
              inWords(corrected ? "fail" : verdictOf(trace)) +
              (judgement.score === undefined ? "" : ` · ${scoreText(judgement.score)}`)
            }
            label={corrected ? CORRECTED : judgement.failure_type ? inWords(judgement.failure_type) : "Verdict"}
          />
          <Tile figure={trace.revision_id} label="Wrapper revision" to={href("/improvement", { agent: trace.agent })} />
          <Tile figure={tokensOf(trace)} label="Tokens" />
          <Tile figure={dollars(trace.usage.cost_microdollars)} label="Cost" />
          <Tile figure={`${Math.round(trace.duration_ms)} ms`} label="Time" />
        </div>
        {judgement.hold && <p class={`note ${trace.outage ? "bad" : "doubt"}`}>{forPage(judgement.hold)}</p>}
        <div class="columns">
          <div class="stack">
            <Card title="Input">
              {Conversation.safeParse(trace.input).data?.flatMap(({ role, content }) => [
                <h3>{inWords(role)}</h3>,
                <pre>{content}</pre>,
              ]) ?? <pre>{runtime.package.describe(trace.input)}</pre>}
            </Card>
            {tool_calls.length > 0 && (
              <Card title="Tool calls">
                {tool_calls.map((call) => (
                  <ToolCall {...call} />
                ))}
              </Card>
            )}
            <Card title="Output">
              <Output output={trace.output} />
            </Card>
            <Card title="The versions of the wrapper's parts">
              <Facts
                facts={Object.fromEntries(Object.entries(versions).map(([part, version]) => [inWords(part), version]))}
              />
            </Card>
          </div>
          <div class="stack">
            {judgement.feedback && (
              <Card title="Its sender's feedback">
                <pre>{judgement.feedback}</pre>
              </Card>
            )}
            <Card title="The verifiers' evidence" actions={<Status of={verdictOf(trace)} />}>
              {judgement.scorecard.length > 0 ? (
                <Checks checks={judgement.scorecard} />
              ) : (
                <Empty>Nothing could be checked.</Empty>
              )}
            </Card>
            <TrainerReport review={review} />
          </div>
        </div>
      </>
    );
    return { title: "Run", section: "Runs", entity: document?.entity, body };
  },
);
