import type { Exchange, Letter, Reply } from "../../../../src/shared/agents/manager/contracts/mailbox.ts";
import { rateReply } from "../../../../src/shared/agents/manager/operations.ts";
import { target } from "../../../../src/shared/core/operation.ts";
import type { Trace } from "../../../../src/shared/loop/contracts/trace.ts";
import { Badge, type Tone } from "../parts/blocks.tsx";
import { Call, fieldOf, Submit, TextBox } from "../parts/forms.tsx";
import type { Html } from "../parts/html.ts";
import { count, dollars, moment } from "../parts/words.ts";
import { path, useVisit } from "../visit.ts";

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
  const done = "The rating is saved.";
  return (
    <div class="rating">
      {!rating && (
        <Call to={to} done={done}>
          <Submit name={fieldOf(rateReply, "verdict")} value="good">
            Good reply
          </Submit>
        </Call>
      )}
      <details id={`rating-${run_id}`}>
        <summary class="button">{rating ? "Change the rating" : "Correct or comment"}</summary>
        <Call to={to} done={done} class="stack">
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
        </Call>
      </details>
    </div>
  );
}

/** Only a source's own line becomes a link, and only to a page of ours. */
const SOURCE = /^(\[\d+\] )(?:https?:\/\/[^/\s]+)?(\/manager(?:\/[a-z]+)?(?:\?\S*)?)( .*)?$/;
const PAGES: Record<string, string> = { "/manager/rows": "The rows", "/manager": "The messages" };

function Line({ text }: { text: string }): Html {
  const [, number, to, rest] = SOURCE.exec(text) ?? [];
  if (!to) return <>{`${text}\n`}</>;
  const [page = ""] = to.split("?");
  return (
    <>
      {number}
      <a href={to}>{PAGES[page] ?? `The ${page.split("/").at(-1)}`}</a>
      {`${rest ?? ""}\n`}
    </>
  );
}

function Answer({ reply, run }: { reply: Reply; run?: Trace }): Html {
  const { href } = useVisit();
  const { text, status, reason, rating, run_id } = reply;
  const [delivery, tone] = DELIVERIES[status];
  return (
    <>
      <p class="note prose">
        {text.split("\n").map((line) => (
          <Line text={line} />
        ))}
      </p>
      {reason && <p class={`note ${tone}`}>{reason}</p>}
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
    <p class="note bad">It was not answered. {reason}</p>
  ) : (
    <p class={`note ${reason ? "doubt" : "busy"}`}>{reason ? `Waiting. ${reason}` : "It is being answered…"}</p>
  );

/** Only an exchange that is under way follows the server, so that a rating being typed elsewhere is never wiped. */
export function ExchangeCard({ message, reply, run, alone }: Exchange & { run?: Trace; alone: boolean }): Html {
  const { href } = useVisit();
  const { agent, id, from, text, thread, entity, origin, received_at, status } = message;
  const open = status === "queued" || reply?.status === "owed" || reply?.status === "sending";
  return (
    <li id={path`message-${id}`} class="card" data-live={open ? "" : undefined} data-busy={open ? "" : undefined}>
      <p class="heading faint small">
        <span>
          {from}
          {CHANNELS[origin.channel]} · {moment(received_at)}
          {entity && ` · about the books of ${entity}`}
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
