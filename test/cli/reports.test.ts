import { expect, test } from "vitest";
import { useServer } from "../support/server.ts";
import { csvText, uploadedBooks } from "../support/uploads.ts";
import { useMazda } from "./mazda.ts";

const server = useServer();
const mazda = useMazda({ inProcess: true });

test("a treasurer sets a budget, shares a category, and reads each report and a figure's rows by name", async () => {
  const books = uploadedBooks(server);
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  const run = async (line: string) => (await mazda.run([...line.split(" "), "--entity", books.entity], env)).stdout;
  const { id } = await books.ingest(
    csvText("03/15/2025,HOLT PROPERTIES,-900.00", "03/28/2025,MOBILE DEPOSIT,250.00"),
    "statement",
  );
  const [expense] = await books.list("/v1/expenses");
  await server.ok("PATCH", `/v1/expenses/${expense.id}?entity=${books.entity}`, { category: "rent" });

  expect(await run("budget 2025 Rent=1,200")).toMatch(/Rent +1200\.00/);
  expect(await run("allocate Rent --program 70 --management 30")).toMatch(/Rent +16\. Occupancy +70% +30%/);
  expect(await run("activities --year 2025")).toMatch(/accrual basis\n.*Rent +900\.00 +1200\.00 +-300\.00 +0\.00/s);
  expect(await run("functional-expenses")).toMatch(/Rent +900\.00 +630\.00 +270\.00 +0\.00/);
  expect(await run("functional-expenses --rows rent --column program")).toMatch(
    new RegExp(`2025-03-15 +630\\.00 .*${id}`),
  );
  expect(await run("cash")).toMatch(/250\.00 +900\.00/);
  expect(await run("payee-totals")).toMatch(/May need a form.*\n +Holt Properties +900\.00/i);
  expect(await run("giver-totals --csv")).toContain("No giver named");
}, 120_000);
