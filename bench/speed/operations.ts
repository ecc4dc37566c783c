import { startInstance } from "../../src/cli/local/instance.ts";
import { NIGHTLY, SWEEP } from "../../src/shared/work/contracts/upkeep.ts";
import { statementCsv } from "../statement.ts";
import { postAll, settled } from "./load.ts";
import { type Counts, metered, takeCounts } from "./meter.ts";
import { openBooks, receiptSets } from "./receipts.ts";

const BURST = 1_000;
const ALONE = 50;
const ROWS = 100;
const UPLOAD = "/v1/documents?name=document";

/** What Cloudflare would bill for, by occasion. */
export async function countOperations(): Promise<Record<string, Counts>> {
  const instance = await startInstance({ rewire: metered });
  try {
    const api = await openBooks(instance, "default");
    const [first = [], burst = [], more = []] = receiptSets(3, BURST);
    async function each(units: number, work: () => Promise<unknown>): Promise<Counts> {
      await takeCounts(instance);
      await work();
      await settled(api);
      const counts = await takeCounts(instance);
      if (!counts["D1 rows read"]) throw new Error("The meter saw nothing of D1. Has its client changed?");
      return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, count / units]));
    }

    await each(1, () => postAll(instance, UPLOAD, first.slice(0, ALONE)));
    return {
      "Receipt, in a burst": await each(BURST, () => postAll(instance, UPLOAD, burst)),
      "Receipt, alone": await each(ALONE, async () => {
        for (const receipt of more.slice(0, ALONE)) await postAll(instance, UPLOAD, [receipt]).then(() => settled(api));
      }),
      "A night, per receipt kept": await each(BURST + 2 * ALONE, () => instance.fire(NIGHTLY.cron)),
      "An idle minute": await each(1, () => instance.fire(SWEEP.cron)),
      "Statement row": await each(ROWS, () => postAll(instance, UPLOAD, [statementCsv(ROWS, "bank", 2024)])),
    };
  } finally {
    await instance.close();
  }
}
