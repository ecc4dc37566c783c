import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Caller, Json } from "./caller.ts";

type Answer = { status: number; body?: Json; headers?: Record<string, string> };
export type Seen = { kind: "token" | "info" | "query" | "read" | "update"; query: URLSearchParams; body: string };
/** Runs before a request is handled. It may answer in its place; "lose" lets it act and then cuts the connection. */
type Hook = { kind: Seen["kind"]; act: (seen: Seen) => Answer | "lose" | "drop" | undefined | Promise<undefined> };

const CLIENT = { id: "stand-in-client", secret: "stand-in-secret" };

export const fault = (code: string, Message: string, status = 400, type = "ValidationFault"): Answer => ({
  status,
  body: { Fault: { Error: [{ Message, Detail: Message, code }], type } },
});
export const THROTTLED: Answer = { status: 429 };

/** By the second, as Intuit gives it. */
const made = (second: number) => ({
  CreateTime: new Date(1_700_000_000_000 + second * 1_000).toISOString().replace(".000Z", "-08:00"),
});

const account = (Id: string, Name: string, AccountType = "Expense", Active = true) => ({
  Id,
  Name,
  FullyQualifiedName: Name,
  AccountType,
  Classification: AccountType === "Bank" ? "Asset" : "Expense",
  Active,
  CurrentBalance: 0,
  MetaData: made(0),
});
export const ACCOUNTS = { bank: "1", uncategorised: "2", supplies: "3", travel: "4", retired: "5" };

function newCompany(id: string, name: string) {
  const Account = [
    account("1", "Checking", "Bank"),
    account("2", "Uncategorized Expense"),
    account("3", "Office Supplies"),
    account("4", "Travel"),
    account("5", "Telex", "Expense", false),
  ];
  const Vendor = [{ Id: "1", DisplayName: "Larkspur Hardware", Active: true, Balance: 0, TaxIdentifier: "XXXXX1234" }];
  const reference = (value: string) => ({ value, name: Account.find(({ Id }) => Id === value)?.Name });
  let lastId = 100;
  const company = {
    id,
    name,
    tables: { Account, Vendor, Purchase: [] } as { Account: Json[]; Vendor: Json[]; Purchase: Json[] },
    /** Books are closed up to this date. */
    closed: "",
    /** The most rows that a query gives. */
    pageRows: 1_000,
    /** Rows that were made in one second come in the order that this leaves them in. */
    shuffle: (rows: Json[]): Json[] => rows,
    access: new Set<string>(),
    refresh: "",
    answered: new Map<string, Answer>(),
    requests: [] as Seen[],
    /** The updates that changed something. */
    writes: 0,
    hooks: [] as Hook[],
    reference,
    next: (kind: Hook["kind"], act: Hook["act"]) => void company.hooks.push({ kind, act }),
    seen: (kind: Seen["kind"]) => company.requests.filter((request) => request.kind === kind),
    purchase: (Id: string) => company.tables.Purchase.find((each) => each.Id === Id),
    accountOf: (Id: string): string => company.purchase(Id).Line[0].AccountBasedExpenseLineDetail.AccountRef.value,
    /** One line for each of `accounts`; the first carries the amount. Gives its id. */
    addPurchase({
      amount = 12.5,
      date = "2025-03-14",
      accounts = [ACCOUNTS.uncategorised],
      payee = "Larkspur Hardware",
      created,
      ...fields
    }: Json = {}) {
      const Id = String(++lastId);
      const Line = accounts.map((value: string, at: number) => ({
        Id: String(at + 1),
        Amount: at === 0 ? amount : 0,
        Description: "Hinges",
        DetailType: "AccountBasedExpenseLineDetail",
        AccountBasedExpenseLineDetail: { AccountRef: reference(value), ClassRef: { value: "7" } },
      }));
      company.tables.Purchase.push({
        ...{ Id, SyncToken: "0", TxnDate: date, TotalAmt: amount, PaymentType: "Cash", PrivateNote: "For the hall" },
        ...{ AccountRef: reference(ACCOUNTS.bank), CurrencyRef: { value: "USD" }, DepartmentRef: { value: "9" } },
        ...{
          EntityRef: { value: "1", name: payee, type: "Vendor" },
          MetaData: made(created ?? lastId),
          Line,
          ...fields,
        },
      });
      return Id;
    },
    /** As a person would in QuickBooks itself. */
    edit(Id: string, { account: value, ...fields }: Json): undefined {
      const purchase = company.purchase(Id);
      Object.assign(purchase, fields, { SyncToken: String(Number(purchase.SyncToken) + 1) });
      if (value) purchase.Line[0].AccountBasedExpenseLineDetail.AccountRef = reference(value);
    },
  };
  return company;
}
export type Company = ReturnType<typeof newCompany>;

const QUERY =
  /^select \* from (\w+)( where Active in \(true, ?false\))? orderby MetaData\.CreateTime startposition (\d+) maxresults (\d+)$/i;

function query(company: Company, statement: string): Answer {
  const [, entity = "", all, start, most] = QUERY.exec(statement) ?? [];
  const table: Json[] | undefined = Reflect.get(company.tables, entity);
  if (!table || Number(start) < 1 || Number(most) > 1_000) return fault("4000", "Error parsing query");
  const timeOf = (row: Json) => Date.parse(row.MetaData?.CreateTime) || 0;
  const listed = company
    .shuffle(table.filter((row) => all || row.Active !== false))
    .sort((a, b) => timeOf(a) - timeOf(b))
    .slice(Number(start) - 1);
  const rows = listed.slice(0, Math.min(Number(most), company.pageRows));
  const found = { [entity]: rows, startPosition: Number(start), maxResults: rows.length };
  return { status: 200, body: { QueryResponse: rows.length > 0 ? found : {} } };
}

/** A full update: what is left out is gone. */
function update(company: Company, sent: Json): Answer {
  const stored = company.purchase(sent.Id);
  if (!stored) return fault("610", "Object Not Found");
  if (sent.SyncToken !== stored.SyncToken) return fault("5010", "Stale Object Error");
  if (stored.TxnDate <= company.closed) return fault("6210", "Account Period Closed");
  if (!sent.PaymentType || !sent.AccountRef || !sent.Line?.length) return fault("2020", "Required param missing");
  for (const { AccountBasedExpenseLineDetail: detail } of sent.Line) {
    const active = company.tables.Account.some(({ Id, Active }) => Active && Id === detail.AccountRef.value);
    if (!active) return fault("2500", "Invalid Reference Id");
    detail.AccountRef = company.reference(detail.AccountRef.value);
  }
  const Purchase = { ...sent, SyncToken: String(Number(stored.SyncToken) + 1) };
  company.tables.Purchase.splice(company.tables.Purchase.indexOf(stored), 1, Purchase);
  company.writes++;
  return { status: 200, body: structuredClone({ Purchase }) };
}

function answerApi(company: Company, seen: Seen, id = ""): Answer {
  if (seen.kind === "info") return { status: 200, body: { CompanyInfo: { CompanyName: company.name } } };
  if (seen.kind === "query") return query(company, seen.query.get("query") ?? "");
  if (seen.kind === "read") {
    const Purchase = company.purchase(id);
    return Purchase ? { status: 200, body: { Purchase } } : fault("610", "Object Not Found");
  }
  const requestId = seen.query.get("requestid") ?? randomUUID();
  if (requestId.length > 50) return fault("2130", "Invalid Request ID");
  const answer = company.answered.get(requestId) ?? update(company, JSON.parse(seen.body));
  company.answered.set(requestId, answer);
  return answer;
}

/** QuickBooks Online and Intuit's OAuth server on loopback. Every renewal ends the refresh token before it. */
export async function startQuickBooks() {
  const companies: Company[] = [];
  const codes = new Map<string, { company: Company; redirect_uri: string | null }>();
  /** Every token and secret that it has given out. */
  const secrets = [CLIENT.secret];
  const INVALID_GRANT = { status: 400, body: { error: "invalid_grant" } };

  function issue(company: Company): Answer {
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    company.access = new Set([access_token]);
    company.refresh = refresh_token;
    secrets.push(access_token, refresh_token);
    const lives = { expires_in: 3_600, x_refresh_token_expires_in: 8_726_400 };
    return { status: 200, body: { token_type: "bearer", access_token, refresh_token, ...lives } };
  }

  /** The page on which a person picks a company. */
  function consent(asked: URLSearchParams): Answer {
    const right = asked.get("client_id") === CLIENT.id && asked.get("response_type") === "code";
    if (!right || asked.get("scope") !== "com.intuit.quickbooks.accounting") return { status: 400 };
    const company = companies.find(({ id }) => id === asked.get("choose"));
    if (!company) {
      const links = companies.map(({ id, name }) => `<a href="?${asked}&choose=${id}">${name}</a>`);
      return { status: 200, body: links.join(" "), headers: { "content-type": "text/html" } };
    }
    const code = randomUUID();
    codes.set(code, { company, redirect_uri: asked.get("redirect_uri") });
    const back = new URLSearchParams({ code, state: asked.get("state") ?? "", realmId: company.id });
    return { status: 302, headers: { location: `${asked.get("redirect_uri")}?${back}` } };
  }

  async function hooked(company: Company, seen: Seen, handle: () => Answer): Promise<Answer | null> {
    company.requests.push(seen);
    const at = company.hooks.findIndex(({ kind }) => kind === seen.kind);
    const said = at < 0 ? undefined : await company.hooks.splice(at, 1)[0]?.act(seen);
    if (said === "lose") handle();
    return typeof said === "string" ? null : (said ?? handle());
  }

  async function route({ pathname, searchParams }: URL, authorization: string, body: string): Promise<Answer | null> {
    if (pathname === "/connect/oauth2") return consent(searchParams);
    const [, realm, resource, id] =
      /^\/v3\/company\/(\d+)\/(companyinfo|query|purchase)(?:\/(\d+))?$/.exec(pathname) ?? [];
    if (realm) {
      const company = companies.find((each) => each.id === realm);
      if (!company?.access.has(authorization.replace("Bearer ", ""))) return fault("3200", "AuthenticationFailed", 401);
      const kind = resource === "companyinfo" ? "info" : resource === "query" ? "query" : body ? "update" : "read";
      const seen: Seen = { kind, query: searchParams, body };
      return hooked(company, seen, () => answerApi(company, seen, id));
    }
    if (authorization !== `Basic ${btoa(`${CLIENT.id}:${CLIENT.secret}`)}`) {
      return { status: 401, body: { error: "invalid_client" } };
    }
    if (pathname === "/revoke") {
      const company = companies.find(({ refresh }) => refresh === JSON.parse(body).token);
      if (company) Object.assign(company, { refresh: "", access: new Set() });
      return { status: company ? 200 : 400 };
    }
    const form = new URLSearchParams(body);
    if (form.get("grant_type") === "refresh_token") {
      const company = companies.find(({ refresh }) => refresh === form.get("refresh_token"));
      return company ? hooked(company, { kind: "token", query: form, body }, () => issue(company)) : INVALID_GRANT;
    }
    const granted = codes.get(form.get("code") ?? "");
    codes.delete(form.get("code") ?? "");
    return granted?.redirect_uri === form.get("redirect_uri") ? issue(granted.company) : INVALID_GRANT;
  }

  const http = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    const answer = await route(url, request.headers.authorization ?? "", await text(request));
    if (!answer) return void response.destroy();
    const body = typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body);
    // Without keep-alive, or a client would take a cut connection for an idle one and send the request again itself.
    response.writeHead(answer.status, { "content-type": "application/json", connection: "close", ...answer.headers });
    response.end(body);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const { port } = http.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;

  /** Goes to Intuit as the caller's browser would, picks the company, and gives the address that it is sent back to. */
  async function authorise(
    server: Pick<Caller, "url" | "ok">,
    entity: string,
    company: Company,
    body = {},
  ): Promise<string> {
    const begun = await server.ok("POST", `/v1/quickbooks/authorisations?entity=${entity}`, body);
    const picked = await fetch(`${begun.url.replace("localhost", "127.0.0.1")}&choose=${company.id}`, {
      redirect: "manual",
    });
    return String(picked.headers.get("location")).replace(server.url, "");
  }

  return {
    secrets,
    authorise,
    /** For the server. To a browser, localhost is another site than 127.0.0.1. */
    variables: {
      MAZDA_QUICKBOOKS_CLIENT_ID: CLIENT.id,
      MAZDA_QUICKBOOKS_CLIENT_SECRET: CLIENT.secret,
      MAZDA_QUICKBOOKS_API_URL: url,
      MAZDA_QUICKBOOKS_AUTHORIZE_URL: `http://localhost:${port}/connect/oauth2`,
      MAZDA_QUICKBOOKS_TOKEN_URL: `${url}/oauth2/v1/tokens/bearer`,
      MAZDA_QUICKBOOKS_REVOKE_URL: `${url}/revoke`,
    },
    addCompany(name = `Company ${companies.length + 1}`) {
      companies.push(newCompany(`913000000000000${companies.length + 1}`, name));
      return companies.at(-1) as Company;
    },
    /** Connects the entity, and waits for its first extracts. */
    async connect(server: Caller, entity: string, company: Company, body = {}) {
      const response = await server.send(await authorise(server, entity, company, body), { redirect: "manual" });
      if (response.status !== 303) throw new Error(`Connecting gave ${response.status}: ${await response.text()}`);
      await server.idle();
    },
    close() {
      http.closeAllConnections();
      http.close();
    },
  };
}
