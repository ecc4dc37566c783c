import { readFileSync } from "node:fs";

const example = (path: string): string => readFileSync(new URL(`../../examples/${path}`, import.meta.url), "utf8");

export const AMOUNTS = ["$1,234.56", "(4.00)", "12,50 €", "RM 8.20-", "Total USD 1 234,56 CR", "-£.99"];
export const DATES = [
  "2025-03-18T10:42",
  "Tue 03/04/25",
  "18th of March, 2025",
  "Mar 18 10:42:07 PST 2025",
  "20250318",
];

export const RECEIPTS = [
  "Garden Club  INVOICE\nFrom  Bill To:\nGarden Club  Elm Depot LLC\n03/04/2025\nTotal due $40.00\nPay to: Garden Club\n© 2025 Garden Club",
  "Oak Bank\nDeposit Slip\n03/04/2025 Teller 4\nChecks 40.00\nTotal deposit 40.00",
  example("receipts/grocery.txt"),
  example("receipts/plumber.txt"),
  `Welcome to Juniper Lane Café #12
www.juniperlane.example  Tel (555) 010-4417
Check 2291  Table 4  03/04/25 7:15 PM
2 x Soup @ 6.50   13.00
Discount 10%   -1.30
Sub Total   11.70
GST included in total 0.66
Rounding 0.00
Total   11.70
Tip   2.30
Amount paid   USD 14.00
VISA ****4417  Auth code 08213A
Return by 04/03/2025`,
  `INVOICE
From: Larkspur Print Works Ltd
Bill to: Harbour Reading Room
Invoice number
LP-20931
Invoice date: 2 May 2025    Due date: 1 June 2025
Description   Qty   Price   Amount
Posters   40   1,25   50,00
VAT 20%   10,00
Total
60,00 €
Previous balance 0,00
Payment received -60,00
Balance due 0,00
Page 1 of 2`,
  `Riverton Water
Bill Date  Due Date  Amount Due
03/18/2025  04/08/2025  $136.00
Previous balance  $171.80
Payment received  $100.00 CR
Wasser, inkl. MwSt  30.00
Sewer  34.20
Current charges  $64.20
Total amount due  $136.00
All amounts are in US dollars`,
];

export const JSON_RECEIPTS = [
  example("receipts/stationery.json"),
  '{"receipt": {"merchant": {"name": "Elm Depot"}, "created": 1742294520, "amount_cents": 1250, "currency": "usd",\n"line_items": [\n{"name": "Tape", "quantity": 2, "price": "6.25"},\n{"name": "Bag"}], "total": {"amount": "12.50", "currency": "USD"}}}',
  '[{"text": "Elm Depot\\n03/18/2025\\nTotal 4.00", "lines": ["Elm Depot", "Total 4.00"]}]',
];

export const DESCRIPTORS = [
  "POS PURCHASE 03/18 SQ *JUNIPER LANE CAFE 555-010-4417 OR CARD 4417",
  "ONLINE TRANSFER TO SAVINGS XXXXXX9021 REF #IB0X2",
  "ORIG CO NAME:ELM DEPOT ORIG ID:12345 DESC DATE:250318 CO ENTRY DESCR:PAYMENT SEC:PPD",
  "PAYPAL *PEBBLEBROOKGROC www.pebblebrook.example",
  "CHECK # 1042",
];

export const TABLES = [
  example("bank_statements/checking-june.csv"),
  `Transaction Date,Post Date,Description,Category,Type,Amount,Memo
03/18/2025,03/19/2025,"ELM DEPOT, INC",Shopping,Sale,-12.50,
03/20/2025,03/21/2025,PAYMENT THANK YOU,,Payment,200.00,"two
lines"
03/22/2025,03/23/2025,ELM DEPOT,Shopping,Return,4.00,
Total,,,,,191.50,`,
  `sep=;
Konto;DE00 1234 4417
Anfangssaldo;1.000,00
Buchungstag;Empfänger;Verwendungszweck;Betrag (EUR);Saldo;Status
18.03.2025;Elm Depot;Papier;-12,50;987,50;Gebucht
19.03.2025;Verein;Spende;100,00;1.087,50;Pending`,
  '"Mar 18"\t"-12.50"\t"*"\t""\t"ELM DEPOT"\n"Mar 19"\t"100.00"\t"*"\t"1042"\t"DEPOSIT"\n',
  "Date|Payee|Amount|DR/CR|Account\n45734|Elm Depot|12.50|DR|4417\n45735|Deposit|100.00|CR|9021\n",
];

export const PRINTED = [
  example("scanned_statements/checking-june.txt"),
  `FERNBANK CARD SERVICES   Statement for March 2025
Account ending in 4417   Closing date 03/31/2025
Previous balance $200.00
Payments and credits -$200.00
Purchases +$52.50
New balance $52.50   Minimum payment due $25.00
Trans date   Post date   Description   Amount
03/02   03/03   PAYMENT THANK YOU   200.00 CR
03/18   03/19   ELM DEPOT   12.50
   PORTLAND OR
03/20   03/21   JUNIPER LANE CAFE   40.00
Total purchases   52.50
Page 1 of 1`,
  `FERNBANK SAVINGS   Account number 00124417
March 1 - 31, 2025
Date   Details   Money out   Money in   Balance
1 Mar   Balance brought forward   1,000.00
18 Mar   Elm Depot   12.50   987.50
   Deposit   100.00   1,087.50
Checks paid
1042 03/20 20.00   1043* 03/21 30.00
Daily balance
03/18 1,087.50   03/21 1,037.50
Ending balance 1,037.50`,
];

export const OFX = [
  `OFXHEADER:100
DATA:OFXSGML

<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD
<BANKACCTFROM><ACCTID>00124417<ACCTTYPE>CHECKING</BANKACCTFROM>
<BANKTRANLIST><DTSTART>20250301<DTEND>20250331
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20250318120000[-5:EST]<TRNAMT>-12.50<FITID>1<NAME>ELM &amp; OAK</STMTTRN>
<STMTTRN>
<TRNTYPE>CHECK
<DTPOSTED>20250320
<DTUSER>20250319
<TRNAMT>-20,00
<CHECKNUM>1042
<MEMO>Check
</STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>967.50<DTASOF>20250331</LEDGERBAL></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>`,
  `<?xml version="1.0"?>
<?OFX OFXHEADER="200"?>
<OFX><CCSTMTRS><CURDEF>EUR</CURDEF><CCACCTFROM><ACCTID>4417</ACCTID></CCACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT</TRNTYPE><DTPOSTED>20250318</DTPOSTED><TRNAMT>-12.50</TRNAMT><NAME><![CDATA[Elm]]></NAME></STMTTRN>
</BANKTRANLIST></CCSTMTRS></OFX>`,
];

export const LEDGERS = [
  example("ledger_documents/checks.txt"),
  "Check No,Date,Payee,Amount,Memo,Balance\n1042,5/28/25,Copperline Plumbing,345.00,boiler,655.00\n1043,5/29/25,VOID,,,\n",
  "March 2025\n#1042 3/18 Elm Depot $12.50 for paper\nck 1043 - Mar 20 - Hall fund - 60\ndeposit 3/21 100.00\nTotal 72.50",
  "Check: 1042\nDate: 2025-03-18\nPay to: Elm Depot\nAmount: $12.50\nMemo: paper\n\nCheck: 1043\nDate: 2025-03-20\nAmount: 60.00",
];

export const CHECKS = [
  "Elm Chapel  1044\nDate 3/25/2025\nPay to the  Elm Depot  $ 1,150.25\nOrder of\nEleven hundred fifty and 25/100  Dollars\nFor paper\n:123456780: 5550001234 1044",
  "Elm Chapel  No. 2978\n1/25/2025\nPAY  TWELVE DOLLARS AND 34 CENTS  $***12.34\nTO THE  ELM DEPOT\nORDER  VOID AFTER 90 DAYS\nOF\n002978 :123456780: 5550001234",
];

export const IMPORTS = [
  "Date,Vendor,Description,Amount,Category\n2025-03-18,Elm Depot,Paper,$12.50,office\n03/20/2025,Hall,Rent,60.00,\nTotal,,,72.50,",
  `id;parent_id;role;expense_date;amount_cents;currency;description;receipt_url;status
1;;parent;2025-03-18;1250;USD;Supplies;scans/a%20b.pdf;approved
2;1;line_item;2025-03-18;1000;USD;Paper;;
3;1;line_item;2025-03-18;250;USD;Tape;;`,
];

/** Each is for 42.50 on 18 March 2025, which a first reading gets wrong or holds. */
export const BILLS = [
  `Elm Water District
Bill date 03/01/2025
Service on 03/18/2025
Previous balance 30.00
This period 42.50
Amount due 72.50
After 04/15/2025 pay 77.50
Budget plan: 12 monthly instalments of 6.05. AutoPay from account ending 4417.`,
  `Juniper Lane Cafe
Invoice 88  Printed 2025-03-20
Event day      Our share
2025-03-18     42.50
Total 85.00
Deposit paid 03/02/2025 VISA ****4417 20.00
Gift card 22.50
Charged to account. Terms: net 30
Suggested tip 18% 15.30`,
];
