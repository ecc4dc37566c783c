import { expect, test } from "vitest";
import { amountsOf } from "../../support/reports.ts";
import { useServer } from "../../support/server.ts";

const server = useServer();

const PAPERS = [
  `Date,Description,Amount,Balance
11/03/2025,DEPOSIT,850.00,10850.00
11/14/2025,RETURNED DEPOSITED ITEM,-250.00,10600.00
11/21/2025,STRIPE TRANSFER ST-X1Y2,290.70,10890.70
01/09/2026,CASCADE POWER AND LIGHT BILL PAY,-180.00,10710.70`,
  `id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Description
txn_1,charge,ch_1,100.00,3.20,96.80,usd,2025-11-15 10:00,Donation from Orla Tenney
txn_2,charge,ch_2,200.00,6.10,193.90,usd,2025-11-16 10:00,Donation from Rosa Okafor
txn_3,charge,ch_3,50.00,0.00,50.00,usd,2025-11-17 10:00,Donation from Pim Vesk
txn_4,refund,re_1,-50.00,0.00,-50.00,usd,2025-11-18 10:00,REFUND FOR CHARGE (Donation from Pim Vesk)
txn_5,payout,po_1,-290.70,0.00,-290.70,usd,2025-11-20 10:00,STRIPE PAYOUT`,
  `Offering Count Sheet
Date: November 2, 2025
Name            Fund        Amount
Orla Tenney     Roof Fund   500.00
Pim Vesk        Roof Fund   250.00
Loose cash      General     100.00
Total                       850.00`,
  `Cascade Power and Light
INVOICE 5512
Invoice date: December 20, 2025
Electric service   180.00
Amount due  $180.00`,
  `Northgate Church Supply
INVOICE 4471
Date: December 16, 2025
Name    Envelopes    Amount
Offering boxes   200    84.00
Total due $84.00`,
];

test("a processor's gifts count gross, what went back comes off its giver and fund, and bills count by the basis", async () => {
  for (const paper of PAPERS) await server.upload(paper);
  await server.idle();
  const report = (path: string) => server.get(`/v1/reports/${path}`);
  const totals = (expense_cents: number) => [{ currency: "USD", income_cents: 900_00, expense_cents }];
  expect((await report("activities")).totals).toEqual(totals(273_30));
  expect((await report("expenses")).totals).toMatchObject([{ amount_cents: 273_30 }]);
  expect((await report("activities?year=2025&basis=cash")).totals).toEqual(totals(9_30));
  expect(amountsOf(await report("givers"))).toMatchObject({
    "Orla Tenney": { gifts: 600_00 },
    "Rosa Okafor": { gifts: 200_00 },
    "Pim Vesk": { gifts: 0, total: 0 },
  });
  const cash = await report("cash?year=2025");
  expect(amountsOf(cash, "funds")["Roof Fund"].closing).toBe(500_00);
  expect(amountsOf(cash, "owed")["Owed in all"].owed).toBe(264_00);
});

test("a count sheet with an amount that cannot be read is held, until its line is left out", async () => {
  const sheet = "Date,Donor,Amount\n45718,Orla Tenney,300.00\n45718,Pim Vesk,15O.00\n45718,Lee Marsh,20\n";
  const papers = async () => (await server.get("/v1/income-papers?entity=held")).items;
  const document = await server.ingest(sheet, "entity=held");
  expect(document).toMatchObject({
    status: "held",
    question: "skip_lines",
    reason: expect.stringContaining('Line 3 has "15O.00"'),
  });
  expect(await papers()).toEqual([]);

  await server.ok("POST", `/v1/documents/${document.id}/answer`, { skip_lines: [3] });
  await server.idle();
  expect(await server.get(`/v1/documents/${document.id}`)).toMatchObject({ status: "posted", question: null });
  expect(await papers()).toMatchObject([{ total_cents: 320_00 }]);
});
