import { type Operation, pathOf } from "../../shared/core/operation.ts";
import { Role } from "../../shared/core/roles.ts";
import { getBoardPacket } from "../../shared/documents/operations/books.ts";
import { code, page, table } from "./markdown.ts";

const CONVENTIONS = `**This page gives only a summary of each route.** The full descriptions, with every field, limit and reply, are in the
OpenAPI document that your server gives at \`/openapi.json\`. It needs no token. Open it in a browser or an OpenAPI viewer,
or pick out one route:

\`\`\`sh
curl -s http://127.0.0.1:8787/openapi.json | jq '.paths["/v1/imports"]'
\`\`\`

- Send \`Authorization: Bearer TOKEN\`. The operator may call every route. The last column names the other
  [roles](../operate/security.md#tokens-and-roles) that may, and "readers" stands for trainer, viewer and treasurer.
- JSON is in snake_case. Money is whole cents with a currency, and a date is \`YYYY-MM-DD\`.
- A list is \`{items, next_cursor}\`, and takes \`limit\` (up to 1,000) and \`cursor\`.
- A route acts on the default books unless it is given \`?entity=KEY\`. A query parameter that it does not take is a 422.
- An error is \`application/problem+json\`. Show its \`detail\` to a person. Have a program go by the status and \`code\`,
  since the wording may change.

## Repeated requests

Send an \`Idempotency-Key\` header, of up to 255 characters, with a write that you may have to send again. The same key and
request is done once, and answered as it was the first time. The same key with another request is a 422. If the first
request was cut off, the repeat is a 409 and is not run. A refusal leaves the key free.

A key belongs to one caller and one entity. It is kept for 30 days, and a new expense's for good. Tokens, sign-in,
QuickBooks' consent and restores ignore it. The dashboard and the \`mazda\` command send their own.`;

/** By the path after /v1/. The first that fits is taken. */
const HEADINGS: [string, RegExp][] = [
  ["Documents and review", /^(documents|verify|examples|ocr|review(?!s)|progress|mcp)/],
  ["Expenses, vendors and lessons", /^(expenses|vendors|categor|lessons|history)/],
  ["Income and funds", /^(income|funds|deposits)/],
  ["Bank rows, accounts and months", /^(rows|transfers|accounts|months)/],
  ["Reports, import and export", /^(reports|budgets|allocations|exports|imports|audits|repairs)/],
  ["Settings", /^(settings|organisation|entities)/],
  [
    "The manager",
    /^(agents\/.*\/(inbox|replies|controls)|channels|actions|blanket-rules|library|rules|snapshot|warehouse)/,
  ],
  ["QuickBooks", /^quickbooks/],
  ["Agents and their improvement", /^(agents|runs|traces|proposals|regressions|reviews)/],
  ["The fleet and escalations", /^(fleet|escalat|hunts)/],
  ["Running the server", /^/],
];

const READERS = /trainer, (agent, )?viewer, treasurer/;

function rolesOf({ roles }: Operation): string {
  if (roles === "anyone") return "no token needed";
  if (roles.length === 0) return "operator only";
  return Role.options
    .filter((role) => roles.includes(role))
    .join(", ")
    .replace(READERS, "$1readers");
}

const shortPath = (operation: Operation): string => pathOf(operation).replace(/^\/(v1\/)?/, "");

/** The handlers are loaded by their address, because their types are the Workers' and not Node's. */
export async function servedOperations(): Promise<Operation[]> {
  const { HANDLERS }: { HANDLERS: { operation: Operation }[] } = await import(
    new URL("../../shared/routes.ts", import.meta.url).href
  );
  // The packet is drawn by the dashboard, so it has no handler among these.
  return [...HANDLERS.map(({ operation }) => operation), getBoardPacket];
}

export async function routesPage(): Promise<string> {
  const key = (operation: Operation): string => `${shortPath(operation)} ${operation.route}`;
  const operations = (await servedOperations()).sort((one, other) => (key(one) < key(other) ? -1 : 1));
  const groups = Map.groupBy(operations, (each) => HEADINGS.find(([, paths]) => paths.test(shortPath(each)))?.[0]);
  return page("Routes", [
    CONVENTIONS,
    ...HEADINGS.flatMap(([heading]) => [
      `## ${heading}`,
      table(
        ["Route", "What it does", "Roles"],
        (groups.get(heading) ?? []).map((each) => [code(each.route), each.summary, rolesOf(each)]),
      ),
    ]),
  ]);
}
