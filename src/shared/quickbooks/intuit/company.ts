import { z } from "zod";
import type { CompanyApi, LivePurchase } from "../contracts/intuit.ts";
import { ask, faultIn, read } from "./http.ts";
import { Purchase, purchaseRow, SOURCES } from "./rows.ts";

const MINOR_VERSION = "75";
/** The most that a query gives. */
const PAGE_ROWS = 1_000;

const CompanyInfo = z.object({ CompanyInfo: z.object({ CompanyName: z.string() }) });
/** With no rows, the entity's key is left out. */
const Queried = z.object({ QueryResponse: z.record(z.string(), z.unknown()) });

/** Rows with no time count as made at one time, which paging copes with. */
const Created = z
  .object({ MetaData: z.object({ CreateTime: z.string().optional() }).optional() })
  .transform(({ MetaData }) => Date.parse(MetaData?.CreateTime ?? "") || 0);

function livePurchase(body: unknown): LivePurchase {
  const purchase = read(z.object({ Purchase }), body).Purchase;
  return {
    row: purchaseRow(purchase),
    sync_token: purchase.SyncToken,
    movedTo: (value) =>
      JSON.stringify({
        ...purchase,
        Line: purchase.Line.map((line) => ({
          ...line,
          AccountBasedExpenseLineDetail: { ...line.AccountBasedExpenseLineDetail, AccountRef: { value } },
        })),
      }),
  };
}

export function companyApi(base: string, realm: string, access_token: string): CompanyApi {
  const company = encodeURIComponent(realm);

  async function call(path: string, query: Record<string, string> = {}, body?: string): Promise<unknown> {
    const url = new URL(`${base.replace(/\/$/, "")}/v3/company/${company}/${path}`);
    url.search = new URLSearchParams({ ...query, minorversion: MINOR_VERSION }).toString();
    const headers = {
      authorization: `Bearer ${access_token}`,
      accept: "application/json",
      ...(body && { "content-type": "application/json" }),
    };
    const reply = await ask(url, { method: body ? "POST" : "GET", headers, body });
    const fault = faultIn(reply);
    if (fault) throw fault;
    return reply.body;
  }

  return {
    name: async () => read(CompanyInfo, await call(`companyinfo/${company}`)).CompanyInfo.CompanyName,
    async page(table, position) {
      const { entity, filter, row } = SOURCES[table];
      const query = `select * from ${entity}${filter} orderby MetaData.CreateTime startposition ${position} maxresults ${PAGE_ROWS}`;
      const found = read(
        z.array(z.unknown()).default([]),
        read(Queried, await call("query", { query })).QueryResponse[entity],
      );
      return found.map((each) => ({ row: read(row, each), created: read(Created, each) }));
    },
    purchase: async (id) => livePurchase(await call(`purchase/${encodeURIComponent(id)}`)),
    update: async ({ id, body }) => livePurchase(await call("purchase", { requestid: id }, body)),
  };
}
