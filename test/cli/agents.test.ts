import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { startModel } from "../support/model.ts";
import { useServer } from "../support/server.ts";
import { useMazda } from "./mazda.ts";

const model = await startModel(({ system }) => (system.includes("lower case") ? "billing" : "Billing"));
const server = useServer({ variables: model.variables });
const mazda = useMazda({ inProcess: true });
afterAll(() => model.close());

const environment = () => ({ MAZDA_URL: server.url, MAZDA_TOKEN: server.token });
const json = (...args: string[]) => mazda.json(args, environment());
const said = async (...args: string[]) => (await mazda.run(args, environment())).stdout;

test("an agent is added, given cases, run and improved from the command line", { timeout: 120_000 }, async () => {
  const rows = Array.from({ length: 30 }, (_, n) => `Café invoice number ${n} was paid twice;billing`);
  writeFileSync(join(mazda.cwd, "cases.csv"), `\ufeff${["Input;Expected", ...rows].join("\r\n")}`, "utf16le");
  writeFileSync(join(mazda.cwd, "system.txt"), "Sort the ticket.\r\n");
  const agent = ["--agent", "sorter"];

  const added = await json("add-agent", "sorter", "--system", "@system.txt", "--daily-cap", "$5");
  expect(added.body.settings.daily_cap_cents).toBe(500);
  expect(await said("import-cases", "cases.csv", ...agent)).toContain("Imported 30 cases");
  expect(await said("run", "Café invoice number 3 was paid twice", ...agent)).toContain("fail (wrong_format)");
  const [failed] = (await json("runs", "--verdict", "fail", ...agent)).body.items;
  expect(await said("correct-run", failed.id, "--expected", "billing")).toContain("expects: billing");

  const memorised = "Café invoice number 3 was paid twice means billing in lower case.";
  expect((await json("propose", "--reason", "One case", "--append", memorised, ...agent)).body.status).toBe("rejected");
  const proposed = await json("propose", "--reason", "Case", "--note", 'Write "billing" in lower case.', ...agent);
  expect(proposed).toMatchObject({ code: 3, body: { status: "awaiting_approval" } });
  await server.ok("POST", `/v1/proposals/${proposed.body.id}/approve`);
  expect(await said("wrapper", ...agent)).toContain("in lower case");

  expect((await json("configure", "--automation", "off", ...agent)).body.settings.automation).toBe(false);
  expect(await said("agents")).toMatch(/sorter .* automation is off/);
});

test("a check for CI tells a low score from not knowing", { timeout: 120_000 }, async () => {
  const agent = ["--agent", "greeter"];
  const check = (least: string) => json("check", "--min-score", least, "--patience", "0", ...agent);
  await json("add-agent", "greeter", "--system", "Greet.", "--template", "{{word}}, {{name}}", "--temperature", "0");
  expect(await check("0.5")).toMatchObject({ code: 4, body: { reason: expect.stringContaining("no cases") } });

  writeFileSync(join(mazda.cwd, "rows.csv"), 'id,Word,name,expected\na,Hi,Al,"Hi, Al"\nb,Hi,Bo,Bye');
  await said("import-cases", "rows.csv", ...agent);
  model.script = ({ user }) => user;
  expect(await said("run", '{"word": "Hi", "name": "Al"}', "--json-input", ...agent)).toContain("pass");
  expect(await check("0.5")).toMatchObject({ code: 0, body: { score: 0.5 } });
  expect(await check("0.51")).toMatchObject({ code: 1, body: { report: { scores: { lowest: [{ case_id: "b" }] } } } });
  expect(await said("delete-cases", "b", ...agent)).toContain("Deleted 1 case");
  expect((await json("cases", ...agent)).body.items).toMatchObject([{ id: "a" }]);
  expect((await check("1")).code).toBe(0);

  model.script = () => ({ status: 401 });
  expect(await check("0")).toMatchObject({ code: 4, body: { outcome: "unknown" } });
  expect((await mazda.run(["check", "--min-score", "90", ...agent], environment())).code).toBe(2);
  expect(await said("delete-agent", "greeter", "--yes")).toContain("Deleted greeter.");
});
