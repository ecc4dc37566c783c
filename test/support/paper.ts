import type { StatementAnswer, StatementOptions } from "../../src/shared/finance/contracts/statement.ts";
import type { DocumentText, TextSource } from "../../src/shared/finance/contracts/text.ts";
import { splitLines } from "../../src/shared/finance/receipt/json.ts";

export const paper = (text: string, source: TextSource = "text"): DocumentText => ({
  source,
  lines: splitLines(text).map((line) => ({ text: line, page: 1 })),
});

export const answering = (answer: StatementAnswer = {}, layouts = {}): StatementOptions => ({
  date_order: "MDY",
  today: "2026-06-01",
  layouts,
  answer,
});

export const SECTIONED = `Alder Creek Bank
Business Checking Statement
Account number: 0000 5512 7788
December 15, 2024 through January 14, 2025
Beginning balance                                  $2,000.00
Deposits and additions                 1              500.00
Checks paid                            3             -425.50
Electronic withdrawals                 2              -96.19
Fees                                   1              -12.00
Ending balance                                     $1,966.31
DEPOSITS AND ADDITIONS
Date    Description                                   Amount
12/20   Remote deposit                                500.00
Total deposits and additions                         $500.00
CHECKS PAID
Check No.  Date    Amount      Check No.  Date    Amount
1042       12/18   125.00      1045*      01/09   100.50
1043       01/02   200.00
Total checks paid                                    $425.50
ELECTRONIC WITHDRAWALS
Date    Description                                   Amount
12/28   Riverton Water Dept                            54.20
        Web ID 99812
Page 1 of 2
Alder Creek Bank
ELECTRONIC WITHDRAWALS (continued)
Date    Description                                   Amount
01/06   Total Wine Barn                                41.99
Total electronic withdrawals                          $96.19
FEES
01/14   Monthly service fee                            12.00
Total fees                                            $12.00
DAILY ENDING BALANCE
Date    Amount      Date    Amount      Date    Amount
12/18   1,875.00    12/28   2,320.80    01/06   2,078.81
12/20   2,375.00    01/02   2,120.80    01/09   1,978.31
01/14   1,966.31`;

export const RUNNING = `Pinecrest Credit Union
Statement period 03/01/2025 - 03/31/2025      Account ending in 4410
Date     Description                  Withdrawals     Deposits      Balance
03/01    Beginning balance                                         1,000.00
03/03    Hilltop Hardware                   45.10                    954.90
03/07    Spring appeal                                  300.00     1,254.90
03/12    Check #1042                       125.00
03/12    New Balance Outlet                 60.00                  1,069.90
03/31    Ending balance                                            1,069.90
         Totals                            230.10       300.00`;

export const CARD = `Summit Visa Card Statement
Account Number: XXXX XXXX XXXX 9021
Statement Closing Date 01/10/2025
Previous Balance $310.00    Minimum Payment Due $25.00
New Balance $131.45    Credit Limit $5,000.00
Trans Date  Post Date  Description  Amount
Payments and Credits
Dec 20  Dec 20  PAYMENT - THANK YOU  -$310.00
Jan 3  Jan 4  PAPER MILL SUPPLY  -$10.00
Purchases
Dec 30  Jan 2  PAPER MILL SUPPLY  $88.20
Jan 5  Jan 6  CAFE LUMIERE PARIS  $53.25
EURO 49.00
Total fees charged in 2025  $0.00`;
