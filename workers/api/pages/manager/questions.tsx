import { z } from "zod";
import {
  ACCOUNTING_MANAGER,
  type Exchange,
  type Letter,
  type Reply,
} from "../../../../src/shared/agents/manager/contracts/mailbox.ts";
import { getControls, rateReply, sendMessage } from "../../../../src/shared/agents/manager/operations.ts";
import { managerNames } from "../../../../src/shared/agents/manager/roles.ts";
import type { App } from "../../../../src/shared/app.ts";
import { booksCalled, type Entity } from "../../../../src/shared/books/contracts/entities.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import { PageQuery } from "../../../../src/shared/core/page.ts";
import { forPage } from "../../../../src/shared/core/plain.ts";
import { Refusal } from "../../../../src/shared/core/refusal.ts";
import { AgentName } from "../../../../src/shared/loop/contracts/agents.ts";
import { type Controls, STOPPED } from "../../../../src/shared/loop/contracts/controls.ts";
import type { Trace } from "../../../../src/shared/loop/contracts/trace.ts";
import { getAgent } from "../../../../src/shared/loop/operations.ts";
import { managerPage } from "../frame.tsx";
import { AgentTabs } from "../parts/agents.tsx";
import { Badge, Card, Empty, type Html, Pager, Tile, type Tone } from "../parts/blocks.tsx";
import { Call, fieldOf, Submit, TextBox } from "../parts/forms.tsx";
import { count, dollars, moment } from "../parts/words.ts";
import { path, useVisit } from "../visit.ts";
import { ReplyText } from "./reply-text.tsx";

export const roleInput = { agent: AgentName.default(ACCOUNTING_MANAGER) };

/** The roles to choose from, of which `agent` must be one. */
export async function rolesWith(services: App, agent: string): Promise<string[]> {
  const names = await managerNames(services);
  if (!names.includes(agent)) throw new Refusal(404, `There is no manager called ${agent}.`);
  return names;
}

/** The replies that wait for a person until they are rated, by their status. */
const UNRATED = { held: "Held replies", stored: "Replies to rate" };

const limit = 25;

interface Pile {
  agent: string;
  unrated: keyof typeof UNRATED;
  figure: string;
}

export async function unratedPiles(services: App): Promise<Pile[]> {
  const piles = (await managerNames(services)).flatMap((agent) =>
    (["held", "stored"] as const).map(async (unrated) => {
      const { items, next_cursor } = await services.mailboxes.list(agent, { limit, unrated });
      return items.length > 0 ? [{ agent, unrated, figure: `${items.length}${next_cursor ? "+" : ""}` }] : [];
    }),
  );
  return (await Promise.all(piles)).flat();
}

export function UnratedTiles({ piles }: { piles: Pile[] }): Html | null {
  const { href } = useVisit();
  if (piles.length === 0) return null;
  return (
    <>
      <h2>The manager's replies</h2>
      <div class="tiles">
        {piles.map(({ agent, unrated, figure }) => (
          <Tile figure={figure} label={`${UNRATED[unrated]} · ${agent}`} to={href("/manager", { agent, unrated })} />
        ))}
      </div>
    </>
  );
}

const DELIVERIES: Record<Reply["status"], [string, Tone]> = {
  stored: ["Shadow: not sent", ""],
  held: ["Held: not sent", "doubt"],
  owed: ["To be sent", "busy"],
  sending: ["Being sent", "busy"],
  sent: ["Sent", "good"],
  saved: ["Saved: not sent", "doubt"],
  failed: ["Sending failed", "bad"],
};

const CHANNELS: Record<Letter["origin"]["channel"], string> = {
  inbox: "",
  role: " as another role",
  mattermost: " on Mattermost",
  email: " by e-mail",
};

function RatingForm({ agent, message_id, run_id, rating }: Reply): Html | null {
  const { may } = useVisit();
  const to = target(rateReply, { agent, message_id });
  if (!may(to)) return null;
  return (
    <Call to={to} done="The rating is saved." class="rating">
      {!rating && (
        <Submit name={fieldOf(rateReply, "verdict")} value="good">
          Good reply
        </Submit>
      )}
      <details id={`rating-${run_id}`}>
        <summary class="button">{rating ? "Change the rating" : "Correct or comment"}</summary>
        <div class="stack">
          <TextBox
            label="What it should have said"
            name={fieldOf(rateReply, "better_text")}
            class="plain-words"
            rows={3}
            text={rating?.better_text}
          />
          <TextBox
            label="Comment"
            name={fieldOf(rateReply, "comment")}
            class="plain-words"
            rows={2}
            text={rating?.comment}
          />
          <div class="row">
            <Submit name={fieldOf(rateReply, "verdict")} value="bad" class="danger">
              Rate it bad
            </Submit>
            <Submit name={fieldOf(rateReply, "verdict")} value="good">
              Rate it good
            </Submit>
            <span class="faint small">A bad rating can test an improvement only with one of the two filled in.</span>
          </div>
        </div>
      </details>
    </Call>
  );
}

function Answer({ reply, run }: { reply: Reply; run?: Trace }): Html {
  const { href } = useVisit();
  const { text, status, reason, rating, run_id } = reply;
  const [delivery, tone] = DELIVERIES[status];
  return (
    <>
      {status !== "held" && <ReplyText text={text} />}
      {reason && <p class={`note ${tone}`}>{forPage(reason)}</p>}
      {status === "held" && (
        <details>
          <summary>What the model wrote, which the records do not bear out</summary>
          <ReplyText text={text} />
        </details>
      )}
      <p class="row small">
        <Badge tone={tone}>{delivery}</Badge>
        {run ? <a href={href(path`/runs/${run_id}`)}>Its trace</a> : <span class="faint">Its trace was pruned</span>}
        {run && (
          <span class="faint">
            {count(run.usage.input_tokens + run.usage.output_tokens, "token")} · {dollars(run.usage.cost_microdollars)}{" "}
            · {run.revision_id}
          </span>
        )}
        {rating && (
          <Badge tone={rating.verdict}>
            Rated {rating.verdict} by {rating.rated_by}
          </Badge>
        )}
      </p>
      {rating?.better_text && <p class="prose small">It should have said: {rating.better_text}</p>}
      {rating?.comment && <p class="prose small">Comment: {rating.comment}</p>}
      <RatingForm {...reply} />
    </>
  );
}

const NoAnswer = ({ status, reason }: Letter): Html =>
  status === "failed" ? (
    <p class="note bad">It was not answered. {forPage(reason ?? "")}</p>
  ) : (
    <p class={`note ${reason ? "doubt" : "busy"}`}>
      {reason ? `Waiting. ${forPage(reason)}` : "It is being answered…"}
    </p>
  );

/** Only an exchange that is under way follows the server, so that a rating being typed elsewhere is never wiped. */
function ExchangeCard({
  message,
  reply,
  run,
  alone,
  entities,
}: Exchange & { run?: Trace; alone: boolean; entities: Entity[] }): Html {
  const { href } = useVisit();
  const { agent, id, from, text, thread, entity, origin, received_at, status } = message;
  const open = status === "queued" || reply?.status === "owed" || reply?.status === "sending";
  return (
    <li id={path`message-${id}`} class="card" data-live={open ? "" : undefined} data-busy={open ? "" : undefined}>
      <p class="heading faint small">
        <span>
          {from}
          {CHANNELS[origin.channel]} · {moment(received_at)}
          {entity && ` · about ${booksCalled(entities, entity)}`}
        </span>
        {alone && (
          <a href={href("/manager", { agent, thread, entity })}>
            {id === thread ? "Its thread" : "A follow-up: its thread"}
          </a>
        )}
      </p>
      <p class="prose">
        <strong>{text}</strong>
      </p>
      {reply ? <Answer reply={reply} run={run} /> : <NoAnswer {...message} />}
    </li>
  );
}

const AT = "/manager";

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
    const [{ waits_for }, { mode, stopped }, { items, next_cursor }, entities] = await Promise.all([
      read(getAgent, { agent }),
      read(getControls, { agent }),
      services.mailboxes.list(agent, { limit, cursor, thread, unrated }),
      services.entities.list(),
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
          <ExchangeCard
            {...exchange}
            run={runs.find(({ id }) => id === exchange.reply?.run_id)}
            alone={!thread}
            entities={entities}
          />
        ))}
      </ul>,
      continues && ask,
      <Pager at={AT} query={query} next={next_cursor} />,
    ];
  },
);
