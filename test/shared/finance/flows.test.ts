import { expect, test } from "vitest";
import type { Flow } from "../../../src/shared/finance/contracts/statement.ts";
import { classifyRow } from "../../../src/shared/finance/descriptor/classify.ts";
import { reduceDescriptor } from "../../../src/shared/finance/descriptor/reduce.ts";
import { type Claim, type Party, toParty } from "../../../src/shared/finance/matching/claims.ts";
import { flowFinder } from "../../../src/shared/finance/matching/flows.ts";
import { payeeComparer } from "../../../src/shared/finance/matching/payees.ts";

/** A wallet's row states its flow. Cents are signed as the bank's. */
type Row = [account: string, day: number, cents: number, description: string, stated?: Flow];

function party([account, day, cents, description, stated]: Row, at: number): Party {
  const worded = classifyRow({ description, amount_cents: cents, type: null }, account === "card" ? "card" : "bank");
  const claim: Claim = {
    ...{ id: `${at}`, unit_id: `${at}`, kind: "statement", date: `2026-03-${day}`, amount_cents: -cents },
    ...{ currency: "USD", vendor: reduceDescriptor(description), vendor_key: null, category: null, description },
    ...{ account, check_number: null, worded_flow: stated ?? worded, decided: {} },
    marks: { numbers: [], times: [], ...(stated && { stated_flow: true }) },
  };
  return toParty([claim], () => undefined);
}

test.each<[string, Row[], Flow[]]>([
  [
    "a wallet's funding explains one of two like debits",
    [
      ["bank", 12, -8400, "PAYPAL INST XFER PIKE"],
      ["bank", 13, -8400, "PAYPAL INST XFER PIKE"],
      ["bank", 11, -8400, "TRANSFER TO SAVINGS"],
      ["paypal", 10, 8400, "PayPal Bank Deposit to PP Account", "transfer"],
    ],
    ["transfer", "purchase", "transfer", "transfer"],
  ],
  [
    "another wallet's funding, or a hold's release, explains no debit",
    [
      ["card", 12, -4500, "PAYPAL *PIKE"],
      ["venmo", 11, 4500, "Venmo funding from Visa *4410", "transfer"],
      ["paypal", 11, 4500, "PayPal Payment Release", "transfer"],
    ],
    ["purchase", "transfer", "transfer"],
  ],
  [
    "a refund that a wallet passes on to the card is counted in the wallet",
    [
      ["paypal", 11, 2000, "Pike Books", "refund"],
      ["paypal", 11, -2000, "PayPal General Credit Card Withdrawal", "transfer"],
      ["card", 13, 2000, "PAYPAL *PIKE"],
    ],
    ["refund", "transfer", "transfer"],
  ],
  [
    "a transfer to a bare number is settled by the other account, and cash is not",
    [
      ["bank", 11, -50_000, "ONLINE TRANSFER TO XXXXXX4471"],
      ["bank", 10, -50_000, "ATM WITHDRAWAL"],
      ["savings", 11, 50_000, "ONLINE TRANSFER"],
    ],
    ["transfer", "unsorted", "transfer"],
  ],
  [
    "a check pays the card, though a round sum is only a doubt",
    [
      ["bank", 18, -61_237, "CHECK 1042"],
      ["card", 15, 61_237, "PAYMENT THANK YOU"],
      ["bank", 28, -50_000, "CHECK 1043"],
      ["card", 25, 50_000, "PAYMENT THANK YOU"],
    ],
    ["transfer", "transfer", "unsorted", "transfer"],
  ],
  [
    "a payout arrives under any name",
    [
      ["gifts", 11, -19_510, "payout", "transfer"],
      ["bank", 13, 19_510, "KINDLY LLC PPD"],
    ],
    ["transfer", "transfer"],
  ],
  [
    "a returned payment undoes what it was",
    [
      ["bank", 11, -21_450, "STEEPLE MUTUAL"],
      ["bank", 12, 21_450, "RETURNED ITEM"],
      ["bank", 11, -61_237, "CREDIT CARD PAYMENT"],
      ["bank", 12, 61_237, "RETURNED ITEM"],
    ],
    ["purchase", "refund", "transfer", "transfer"],
  ],
  [
    "a shop's equal credit is a refund, and a person's is a gift",
    [
      ["bank", 11, -10_000, "PIKE BOOKS"],
      ["bank", 20, 10_000, "PIKE BOOKS"],
      ["bank", 11, -10_000, "Zelle payment to Ida Marsh"],
      ["bank", 20, 10_000, "Zelle payment from Ida Marsh"],
    ],
    ["purchase", "refund", "purchase", "deposit"],
  ],
])("%s", (_, rows, flows) => {
  const parties = rows.map(party);
  for (const order of [parties, parties.toReversed()]) {
    expect(parties.map(flowFinder(order, payeeComparer()))).toEqual(flows);
  }
});
