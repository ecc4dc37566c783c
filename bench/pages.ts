import { type Api, createApi } from "../src/cli/api.ts";
import { startInstance } from "../src/cli/local/instance.ts";
import { columns, say } from "../src/cli/output.ts";
import { addVendor } from "../src/shared/books/operations/directory.ts";
import { addExpense, listExpenses } from "../src/shared/books/operations/expenses.ts";
import { editBudget } from "../src/shared/books/operations/reports.ts";
import { uploadDocument } from "../src/shared/documents/operations/documents.ts";
import { runtimeCpuMs } from "./statement.ts";

const MONTHS = 10;
const ROWS_A_MONTH = 10_000;
const VENDORS = 200;
const REQUESTS = 21;
const GOAL_MS = 100;
const REPORT_GOAL_MS = 200;
const REPORT_REQUESTS = 5;

const REPORTS = [
  ...[
    "activities",
    "activities?year=2025",
    "activities?year=2025&basis=cash",
    "activities?from=2025-03-01&to=2025-03-31",
  ],
  ...["cash?year=2025", "functional-expenses?year=2025", "payees?year=2025", "givers?year=2025"],
  "rows?report=activities&year=2025&figure=USD/activities/actual/expenses/printing",
].map((report) => `/v1/reports/${report}`);
const REPORT_PAGES = ["", "/cash", "/functional-expenses", "/payees", "/givers", "/packet"].map(
  (tab) => `/reports${tab}`,
);

const vendorName = (number: number): string =>
  `${Array.from(String(number).padStart(3, "0"), (digit) => ["BA", "KE", "LO", "MI", "NU", "PA", "RE", "SO", "TI", "VU"][Number(digit)]).join("")} SUPPLY`;

async function fillBooks(api: Api): Promise<void> {
  for (let number = 0; number < VENDORS / 2; number += 1)
    await api.call(addVendor, {}, { name: vendorName(number), category: "printing" });
  for (let month = 1; month <= MONTHS; month += 1) {
    const rows = Array.from({ length: ROWS_A_MONTH }, (_, row) => {
      const cents = 100 + month * ROWS_A_MONTH + row;
      return `${month}/${1 + (row % 28)}/2025,${vendorName(row % VENDORS)},-${(cents / 100).toFixed(2)}`;
    });
    await api.upload(
      uploadDocument,
      { name: `${month}.csv` },
      Buffer.from(`Date,Description,Amount\n${rows.join("\n")}\n`),
    );
    await api.idle();
  }
}

const medianOf = (times: number[]): number => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)] ?? 0;

const instance = await startInstance();
try {
  const api = createApi(instance);
  await fillBooks(api);
  const [expense] = (await api.call(listExpenses, { limit: "1" })).items;
  const bill = await api.call(addExpense, {}, { vendor: "Roofer", date: "2025-03-01", amount_cents: 77 });
  const paths = [
    ...[
      "/",
      "/review",
      "/expenses",
      "/expenses?month=all",
      "/expenses?q=kelo",
      "/expenses?q=supply",
      "/expenses?month=2025-03&category=printing",
    ],
    `/expenses?expense=${expense?.id}`,
    `/expenses/${bill.id}/match`,
    `/rows/${expense?.payments[0]?.row_id}`,
    "/rows",
    `/documents/${expense?.documents[0]?.document_id}?expense=${expense?.id}`,
    ...[
      "/months/2025-03",
      "/documents",
      "/runs",
      "/improvement",
      "/settings/vendors",
      "/settings/history",
      "/settings/audit",
    ],
  ];
  async function timed(path: string): Promise<number> {
    const start = performance.now();
    const response = await fetch(instance.url + path, { headers: { authorization: `Bearer ${instance.token}` } });
    await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
    return performance.now() - start;
  }

  const rows: string[][] = [];
  for (const path of paths) {
    const times: number[] = [];
    for (let request = 0; request < REQUESTS; request += 1) times.push(await timed(path));
    const median = medianOf(times);
    if (median >= GOAL_MS) process.exitCode = 1;
    rows.push([path.replace(/_[0-9a-f]+/g, "_…"), median.toFixed(0), (times[0] ?? 0).toFixed(0)]);
  }
  say(
    `With ${MONTHS * ROWS_A_MONTH} expenses; the goal is a median under ${GOAL_MS} ms.`,
    ...columns([["Page", "Median ms", "First ms"], ...rows], [1, 2]),
  );

  // The books keep a report's sums until they next change, so each is timed straight after a change, and then again.
  const reports: string[][] = [];
  for (const path of [...REPORTS, ...REPORT_PAGES]) {
    const [changed, cpu, again]: [number[], number[], number[]] = [[], [], []];
    for (let request = 0; request < REPORT_REQUESTS; request += 1) {
      await api.call(editBudget, { year: 2025 }, { lines: [{ category: "printing", amount_cents: 100 + request }] });
      const before = runtimeCpuMs();
      changed.push(await timed(path));
      cpu.push(runtimeCpuMs() - before);
      again.push(await timed(path));
    }
    if (medianOf(changed) >= REPORT_GOAL_MS) process.exitCode = 1;
    reports.push([path, ...[changed, cpu, again].map((times) => medianOf(times).toFixed(0))]);
  }
  say(
    `The goal for a report is a median under ${REPORT_GOAL_MS} ms.`,
    ...columns([["Report", "After a change, ms", "Its CPU, ms", "Again, ms"], ...reports], [1, 2, 3]),
  );
} finally {
  await instance.close();
}
