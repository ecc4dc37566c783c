import { z } from "zod";
import { sendMessage } from "../../../../src/shared/agents/manager/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { waitsFor } from "../../../../src/shared/loop/agents.ts";
import { type Controls, STOPPED } from "../../../../src/shared/loop/contracts/controls.ts";
import { page } from "../frame.tsx";
import { AgentTabs } from "../parts/agents.tsx";
import { Badge, Card, Empty, Pager } from "../parts/blocks.tsx";
import { Call, Field, fieldOf, Submit } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { useVisit } from "../visit.ts";
import { ExchangeCard } from "./exchange.tsx";
import { roleInput, rolesWith } from "./roles.ts";
import { managerSection } from "./section.tsx";
import { UNRATED } from "./unrated.tsx";

const AT = "/manager";
const limit = 25;

function Ask({ agent, thread, mode }: { agent: string; thread?: string; mode: Controls["mode"] }): Html | null {
  const { services, caller, href, may } = useVisit();
  const to = target(sendMessage, { agent });
  if (!may(to)) return null;
  // Made here, so that a form which is sent twice is answered once.
  const id = services.newId("msg");
  return (
    <Card>
      <Call to={to} next={href(AT, { agent, thread: thread ?? id })} class="stack">
        <input type="hidden" name={fieldOf(sendMessage, "id")} value={id} />
        <input type="hidden" name={fieldOf(sendMessage, "from")} value={caller.name} />
        <input type="hidden" name={fieldOf(sendMessage, "thread")} value={thread ?? id} />
        <Field label={thread ? "Your follow-up" : `Your question for ${agent}`}>
          <textarea name={fieldOf(sendMessage, "text")} class="plain-words" rows={2} required />
        </Field>
        <div class="row">
          <Submit class="primary">Ask</Submit>
          <Badge tone={mode === "live" ? "good" : ""}>{mode === "live" ? "Live" : "Shadow mode"}</Badge>
          {mode === "shadow" && <span class="faint small">Replies are shown here, and sent nowhere.</span>}
        </div>
      </Call>
    </Card>
  );
}

function Filters({ agent, current }: { agent: string; current: string | null }): Html {
  const { href } = useVisit();
  return (
    <nav class="row filters" aria-label="Messages">
      {Object.entries({ "": "All messages", ...UNRATED }).map(([unrated, name]) => (
        <a class="button" href={href(AT, { agent, unrated })} aria-current={unrated === current ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

const input = {
  ...roleInput,
  thread: z.string().optional(),
  unrated: z.enum(["held", "stored"]).optional(),
  cursor: PageQuery.shape.cursor,
};

page({ path: AT, summary: "Ask a manager, read its replies and rate them", input }, async (visit, query) => {
  const { services } = visit;
  const { agent, thread, unrated, cursor } = query;
  const roles = await rolesWith(services, agent);
  const [runtime, { mode, stopped }, { items, next_cursor }] = await Promise.all([
    services.runtimeOf(agent),
    services.agent(agent).controls(),
    services.mailboxes.list(agent, { limit, cursor, thread, unrated }),
  ]);
  const runs = await services.traces.get(items.flatMap(({ reply }) => reply?.run_id ?? []));
  const obstacle = stopped ? STOPPED : waitsFor(runtime);
  const ask = <Ask agent={agent} thread={thread} mode={mode} />;
  // A conversation in a chat or by e-mail goes on there.
  const continues = thread && items.every(({ message }) => message.origin.channel === "inbox");
  return managerSection(
    visit,
    "Questions",
    [
      <AgentTabs at={AT} names={roles} agent={agent} />,
      obstacle && <p class="note alert doubt">Questions are kept, and not yet answered. {obstacle}</p>,
      !thread && ask,
      <Filters agent={agent} current={thread ? null : (unrated ?? "")} />,
      items.length === 0 && <Empty>{unrated ? "None waits for a rating." : "No message yet."}</Empty>,
      <ul class="plain stack" aria-live="polite">
        {(thread ? items.toReversed() : items).map((exchange) => (
          <ExchangeCard {...exchange} run={runs.find(({ id }) => id === exchange.reply?.run_id)} alone={!thread} />
        ))}
      </ul>,
      continues && ask,
      <Pager at={AT} query={query} next={next_cursor} />,
    ],
    agent,
  );
});
