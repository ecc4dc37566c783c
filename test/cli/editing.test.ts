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
