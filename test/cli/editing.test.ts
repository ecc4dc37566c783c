import { expect, test } from "vitest";
import { useServer } from "../support/server.ts";
import { useMazda } from "./mazda.ts";

const server = useServer();
const mazda = useMazda({ inProcess: true });

test("a treasurer enters, itemises and closes, and is then refused an undo", async () => {
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  const json = async (line: string) => (await mazda.json(line.split(" "), env)).body;
  const { id } = await json("add-expense --date 2025-03-14 --amount 12.50 --vendor Inkwell");
  const itemised = await json(`itemise ${id} --line 10.00:printing:Posters --line 2.50:meals`);
  expect(itemised.line_items).toMatchObject([{ parent_id: id, description: "Posters" }, { amount_cents: 250 }]);
  expect(await json("close 2025-03 --reason Agreed")).toMatchObject({ status: "closed", uncategorised: { count: 0 } });
  expect((await mazda.run(["undo", itemised.change_id], env)).stderr).toContain("2025-03 is closed");
}, 60_000);

test("an edit says what it taught, and the lesson is listed, changed, applied and forgotten", async () => {
  await server.makeBooks("taught");
  const env = { MAZDA_URL: server.url, MAZDA_TOKEN: server.token };
  const run = async (line: string) => (await mazda.run([...line.split(" "), "--entity", "taught"], env)).stdout;
  const add = (day: number, more = "") =>
    run(`add-expense --date 2025-03-${day} --amount ${day} --vendor Veskhardware${more}`);
  expect(await run("lessons")).toContain("There are no lessons yet.");
  await run("add-expense --date 2025-03-01 --amount 1 --vendor Hardware --description lumber");
  expect(await run("expenses --guessed")).toMatch(/repairs_and_maintenance \(guess\).*Guessed because/);
  expect(await add(14, " --category rent --no-remember")).not.toContain("From now on");
  expect(await add(15, " --category printing")).toContain("From now on: Payments to Veskhardware go in Printing");
  await add(16);
  const [, id] = /(lsn_\d+) +1 +operator/.exec(await run("lessons --kind category")) ?? [];
  expect(await run(`edit-lesson ${id} --category travel`)).toContain(`mazda apply-lesson ${id} --entity taught`);
  expect(await run(`apply-lesson ${id}`)).toContain("Changed 1 earlier.");
  expect(await run(`forget-lesson ${id}`)).toContain("Forgot: Payments to Veskhardware go in Travel");
  expect(await run("lessons travel")).toContain("No lesson matches.");
}, 60_000);
