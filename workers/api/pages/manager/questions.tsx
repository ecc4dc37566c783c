import { z } from "zod";
import { getControls, sendMessage } from "../../../../src/shared/agents/manager/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { type Controls, STOPPED } from "../../../../src/shared/loop/contracts/controls.ts";
import { getAgent } from "../../../../src/shared/loop/operations.ts";
import { managerPage } from "../frame.tsx";
import { AgentTabs } from "../parts/agents.tsx";
import { Badge, Card, Empty, Pager } from "../parts/blocks.tsx";
import { Call, fieldOf, Submit, TextBox } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { useVisit } from "../visit.ts";
import { ExchangeCard } from "./exchange.tsx";
import { roleInput, rolesWith } from "./roles.ts";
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
        <TextBox
          label={thread ? "Your follow-up" : `Your question for ${agent}`}
          name={fieldOf(sendMessage, "text")}
          class="plain-words"
          rows={2}
          required
        />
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

managerPage(
  "Questions",
  { path: AT, summary: "Ask a manager, read its replies and rate them", input },
  async ({ services, read }, query) => {
    const { agent, thread, unrated, cursor } = query;
    const roles = await rolesWith(services, agent);
    const [{ waits_for }, { mode, stopped }, { items, next_cursor }] = await Promise.all([
      read(getAgent, { agent }),
      read(getControls, { agent }),
      services.mailboxes.list(agent, { limit, cursor, thread, unrated }),
    ]);
    const runs = await services.traces.get(items.flatMap(({ reply }) => reply?.run_id ?? []));
    const obstacle = stopped ? STOPPED : waits_for;
    const ask = <Ask agent={agent} thread={thread} mode={mode} />;
    // A conversation in a chat or by e-mail goes on there.
    const continues = thread && items.every(({ message }) => message.origin.channel === "inbox");
    return [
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
    ];
  },
);
