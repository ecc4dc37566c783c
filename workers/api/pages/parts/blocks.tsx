import type { Child, PropsWithChildren } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { forPage } from "../../../../src/shared/core/plain.ts";
import type { Check } from "../../../../src/shared/core/verdict.ts";
import { type Query, useVisit } from "../visit.ts";
import { inWords } from "./words.ts";

export type Html = JSX.Element;

export type Tone = "good" | "doubt" | "bad" | "busy" | "";

const TONES: [tone: Tone, words: string[]][] = [
  ["good", ["pass", "posted", "active", "corrected", "ran", "closed"]],
  ["doubt", ["doubt", "held", "needs_review", "inconclusive", "awaiting_approval", "stalled"]],
  ["bad", ["fail", "failed", "rejected", "rolled_back", "refused", "outage"]],
  ["busy", ["queued", "running", "testing"]],
];

export const Badge = ({ tone = "", children }: PropsWithChildren<{ tone?: Tone }>): Html => (
  <span class={`badge ${tone}`}>{children}</span>
);

export function Status({ of }: { of: string }): Html {
  const tone = TONES.find(([, words]) => words.includes(of.toLowerCase()))?.[0];
  return <Badge tone={tone}>{inWords(of)}</Badge>;
}

export const Heading = ({ title, about, children }: PropsWithChildren<{ title: string; about?: Child }>): Html => (
  <div class="heading">
    <div>
      <h1>{title}</h1>
      {about && <p class="faint">{about}</p>}
    </div>
    <div class="row">{children}</div>
  </div>
);

export const Card = ({ title, actions, children }: PropsWithChildren<{ title?: string; actions?: Child }>): Html => (
  <section class="card">
    {title && (
      <div class="heading">
        <h2>{title}</h2>
        {actions}
      </div>
    )}
    {children}
  </section>
);

/** A part that follows the server, except while a person types in it. It must be there before it has content. */
export const Live = ({ id, children }: PropsWithChildren<{ id: string }>): Html => (
  <div id={id} class="part" data-live>
    {children}
  </div>
);

/** A link that looks like a button. */
export const LinkButton = ({ to, children }: PropsWithChildren<{ to: string }>): Html => (
  <a class="button" href={to}>
    {children}
  </a>
);

/** The name of a row, which opens it. With nowhere to go it is plain text. */
export const Name = ({ to, children }: PropsWithChildren<{ to: string | false }>): Html =>
  to ? (
    <a class="name" href={to}>
      {children}
    </a>
  ) : (
    <>{children}</>
  );

export const Empty = ({ children }: PropsWithChildren): Html => <p class="empty">{children}</p>;

export function Tile({ figure, label, to }: { figure: Child; label: string; to?: string }): Html {
  const content = [<strong>{figure}</strong>, <span class="faint small">{label}</span>];
  return to ? (
    <a class="card tile" href={to}>
      {content}
    </a>
  ) : (
    <div class="card tile">{content}</div>
  );
}

/** A heading, or a heading with the class of its column. */
export type Column = string | [heading: Child, className: string];

type TableProps = { label: string; columns: Column[]; empty?: string; children: Child[] };

export const Table = ({ label, columns, empty, children }: TableProps): Html =>
  children.length === 0 ? (
    <Empty>{empty}</Empty>
  ) : (
    <section class="scroll" aria-label={label} tabindex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) =>
              typeof column === "string" ? <th>{column}</th> : <th class={column[1]}>{column[0]}</th>,
            )}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );

export const Facts = ({ facts }: { facts: Record<string, Child> }): Html => (
  <dl class="facts">
    {Object.entries(facts).map(([name, value]) => (value || value === 0 ? [<dt>{name}</dt>, <dd>{value}</dd>] : null))}
  </dl>
);

type Tab = { name: string; to: string; current: boolean };

export const Tabs = ({ label, tabs }: { label: string; tabs: Tab[] }): Html => (
  <nav class="tabs" aria-label={label}>
    {tabs.map(({ name, to, current }) => (
      <a href={to} aria-current={current ? "page" : undefined}>
        {name}
      </a>
    ))}
  </nav>
);

export function Pager({ at, query, next }: { at: string; query: Query; next: string | null }): Html | null {
  const { href } = useVisit();
  if (!next && !query.cursor) return null;
  return (
    <div class="row">
      {query.cursor && <LinkButton to={href(at, { ...query, cursor: null })}>Back to the first page</LinkButton>}
      {next && <LinkButton to={href(at, { ...query, cursor: next })}>Next page</LinkButton>}
    </div>
  );
}

/** The first link in it closes it, and is what Escape follows. */
export const Dialog = ({ title, close, children }: PropsWithChildren<{ title: string; close: string }>): Html => (
  <dialog open aria-labelledby="dialog-title">
    <div class="stack">
      <div class="heading">
        <h2 id="dialog-title">{title}</h2>
        <a class="button quiet" href={close}>
          Close
        </a>
      </div>
      {children}
    </div>
  </dialog>
);

export const Checks = ({ checks }: { checks: Check[] }): Html => (
  <ul class="plain stack">
    {checks.map(({ name, result, detail, evidence }) => (
      <li>
        <p>
          <Status of={result} /> <strong>{inWords(name)}.</strong> {forPage(detail)}
        </p>
        {evidence.length > 0 && <pre class="faint">{evidence.join("\n")}</pre>}
      </li>
    ))}
  </ul>
);
