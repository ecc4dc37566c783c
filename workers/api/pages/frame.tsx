import { html } from "hono/html";
import type { Child, PropsWithChildren } from "hono/jsx";
import { z } from "zod";
import { signOut } from "../../../src/shared/access/operations.ts";
import { type Entity, EntityQuery } from "../../../src/shared/books/contracts/entities.ts";
import { paramNames, parsed, target } from "../../../src/shared/core/operation.ts";
import { forPage } from "../../../src/shared/core/plain.ts";
import type { Role } from "../../../src/shared/core/roles.ts";
import type { Notice } from "../../../src/shared/work/contracts/notices.ts";
import { dismissNotice } from "../../../src/shared/work/operations.ts";
import { route } from "../router.ts";
import { Heading, type Html, Tabs } from "./parts/blocks.tsx";
import { Action } from "./parts/forms.tsx";
import { useVisit, type Visit, VisitContext, visitOf } from "./visit.ts";

/** The other kinds are work that waits, which Home lists. These mean that something has stopped or gone wrong. */
const ALARMING: Notice["kind"][] = ["outage", "budget", "rollback", "regression", "failed", "upkeep"];
const SHOWN = 4;

/** On every page, until its cause is gone or a person dismisses it. */
function Alerts({ notices }: { notices: Notice[] }): Html {
  const alarming = notices.filter(({ kind }) => ALARMING.includes(kind));
  return (
    <div id="alerts" class="stack" hidden={alarming.length === 0}>
      {alarming.slice(0, SHOWN).map((notice) => (
        <div class="note alert bad" role="alert">
          <p>
            <strong>{notice.title}</strong> {forPage(notice.detail)}{" "}
            {notice.path && <a href={notice.path}>Look at it</a>}
          </p>
          <Action to={target(dismissNotice, { id: notice.id })} label="Dismiss" look="quiet" />
        </div>
      ))}
      {alarming.length > SHOWN && <p class="faint small">And {alarming.length - SHOWN} more behind these.</p>}
    </div>
  );
}

const SECTIONS = {
  Home: "/",
  Review: "/review",
  Documents: "/documents",
  Expenses: "/expenses",
  Income: "/income",
  Accounts: "/accounts",
  Months: "/months",
  Reports: "/reports",
  Lessons: "/lessons",
  Manager: "/manager",
  Runs: "/runs",
  Improvement: "/improvement",
  Escalations: "/escalations",
  Settings: "/settings",
};

/** These are about the agents, not the books, and stand apart in the menu. */
const OPERATORS: string[] = ["Runs", "Improvement", "Escalations"] satisfies Content["section"][];

export const PAGE_ROLES: Role[] = ["viewer", "treasurer"];

export interface Content {
  title: string;
  section: keyof typeof SECTIONS;
  body: Child;
  /** Whose books the page is about, where the address need not say. */
  entity?: string;
}

export const HtmlPage = ({ title, alone, children }: PropsWithChildren<{ title: string; alone?: boolean }>): Html => (
  <>
    {html`<!doctype html>`}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Mazda`}</title>
        <link rel="icon" href="/assets/icon.svg" />
        <link rel="stylesheet" href="/assets/style.css" />
        <script src="/assets/early.asset.js" />
        <script type="module" src="/assets/page.asset.js" />
      </head>
      <body class={alone ? "alone" : undefined}>{children}</body>
    </html>
  </>
);

function Side({ section, entities }: { section: Content["section"]; entities: Entity[] }): Html {
  const { caller, entity, href } = useVisit();
  const nameOf = ({ key, name }: Entity): string => (key === name && key === "default" ? "Main books" : name);
  const current = entities.find(({ key }) => key === entity);
  const links = (ofOperator: boolean): Html[] =>
    Object.entries(SECTIONS)
      .filter(([name]) => OPERATORS.includes(name) === ofOperator)
      .map(([name, to]) => (
        <a href={href(to)} aria-current={name === section ? "page" : undefined}>
          {name}
        </a>
      ));
  return (
    <header class="side">
      <a class="brand" href={href("/")}>
        <img src="/assets/icon.svg" alt="" width="24" height="24" /> Mazda
      </a>
      {entities.length > 1 && (
        <details class="books">
          <summary>{current ? nameOf(current) : entity}</summary>
          {entities.map((each) => (
            <a href={href(SECTIONS[section], { entity: each.key })}>{nameOf(each)}</a>
          ))}
        </details>
      )}
      <div class="menu">
        <nav aria-label="Sections">{links(false)}</nav>
        <nav class="apart" aria-labelledby="apart">
          <span id="apart">For the operator</span>
          {links(true)}
        </nav>
      </div>
      <div class="who faint">
        <span>{caller.name === caller.role ? caller.name : `${caller.name} · ${caller.role}`}</span>
        <Action to={signOut} signsOut="next" label="Sign out" look="quiet" />
      </div>
    </header>
  );
}

const Frame = ({
  title,
  section,
  body,
  entities,
  notices,
}: Content & { entities: Entity[]; notices: Notice[] }): Html => (
  <HtmlPage title={title}>
    <a class="skip" href="#content">
      Skip to the content
    </a>
    <Side section={section} entities={entities} />
    <main id="content">
      <p id="offline" class="note alert bad" role="alert" hidden>
        The server does not answer, or you are signed out. What is shown here may be out of date.
      </p>
      <Alerts notices={notices} />
      {body}
      <output id="toast" />
    </main>
  </HtmlPage>
);

/** A form sends its empty fields, which mean "no filter". */
const withoutBlanks = (query: object): object =>
  Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));

type Declared<Shape> = { path: `/${string}`; summary: string; input: Shape; roles?: Role[] };
type Render<Shape extends z.ZodRawShape, Result> = (
  visit: Visit,
  input: z.output<z.ZodObject<Shape>>,
) => Promise<Result>;

/** Adds a page. It is given its path's parameters and its query as one parsed object. */
export function page<Shape extends z.ZodRawShape>(declared: Declared<Shape>, render: Render<Shape, Content>): void {
  const { path, summary, input, roles = PAGE_ROLES } = declared;
  const operation = {
    route: `GET ${path}`,
    summary,
    tags: ["pages"],
    roles,
    replies: { 200: "An HTML page" },
  } as const;
  // Only the names are declared, since blanks are dropped before the values are read.
  const others = Object.keys({ ...EntityQuery.shape, ...input }).filter(
    (name) => !paramNames(operation).includes(name),
  );
  const query = z.object(Object.fromEntries(others.map((name) => [name, z.string().optional()])));
  route({ ...operation, query }, async (c) => {
    const { services, caller } = c.var;
    const given = { ...withoutBlanks(c.req.query()), ...c.req.param() };
    const { entity } = parsed(EntityQuery, given);
    const [content, entities, notices] = await Promise.all([
      render(visitOf(services, caller, entity), parsed(z.object(input), given)),
      services.entities.list(),
      services.notices.list({ limit: 50, open: true }),
    ]);
    return c.html(
      <VisitContext.Provider value={visitOf(services, caller, content.entity ?? entity)}>
        <Frame {...content} entities={entities} notices={notices.items} />
      </VisitContext.Provider>,
    );
  });
}

/** Gives the `page` of a section that has tabs. They stand in the order of their first pages in index.ts. */
function tabbed(
  section: Content["section"],
): <Shape extends z.ZodRawShape>(tab: string, declared: Declared<Shape>, render: Render<Shape, Child>) => void {
  const tabs = new Map<string, Declared<object>>();
  return (tab, declared, render) => {
    if (!tabs.has(tab)) tabs.set(tab, declared);
    page(declared, async (visit, input) => {
      const { role } = visit.caller;
      // The tabs keep the chosen agent, or the kill switch that is one click away would be another agent's.
      const agent = "agent" in input ? String(input.agent) : null;
      const shown = [...tabs].flatMap(([name, { path, input: taken, roles = PAGE_ROLES }]) => {
        const to = visit.href(path, "agent" in taken ? { agent } : {});
        return role === "operator" || roles.includes(role) ? [{ name, to, current: name === tab }] : [];
      });
      const body = [<Heading title={section} />, <Tabs label={section} tabs={shown} />, await render(visit, input)];
      return { title: `${tab} · ${section}`, section, body };
    });
  };
}

export const incomePage = tabbed("Income");
export const managerPage = tabbed("Manager");
export const settingsPage = tabbed("Settings");
