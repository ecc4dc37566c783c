export const INCOME_PAPERS = [
  `Offering Count Sheet
Date: 03/02/2025
Name          Check #   Fund        Amount
Orla Tenney   1042      Building    300.00
Pim Vesk      88        General     150.00
Loose cash                           50.00
Total checks 450.00
Total cash 50.00
Total deposit 500.00`,
  'Date,Donor,Check No,Fund,Memo,Amount\n45718,"Tenney, Orla",1042,Building,Hall deposit,"1,300"\n3/2/2025,Pim Vesk,88,General,,1.5E+02\n',
  "Giver;General;Missions;Cash;Total\nOrla Tenney;100,00;200,00;;300,00\nPim Vesk;;200,00;-;200,00\nTotal;100,00;400,00;;500,00",
  `Sunday Offering Count
March 2, 2025
Currency 45.00
Ck #1042 Orla Tenney - Building 300.00
Vesk, Pim, check 88, Roof Fund, $150.00
Total $495.00`,
  `Harbor Bank
Deposit Ticket
Deposit date 2025-03-02
1042 Tenney 300.00
Checks 300.00
Less cash 20.00
Net deposit 280.00
Available balance 9,000.00`,
  `New Donation
March 2, 2025
You received a donation of $500.00 from Orla Tenney for the Roof Fund
Donor: Orla Tenney
Designation: Roof
Fee $15.00
Net $485.00`,
  "Vesklund Foundation\nMarch 2, 2025\nDear friends,\nWe are pleased to enclose a grant of €500.00 for the Roof Fund.",
];

export const CREDITS = [
  'Zelle payment from ORLA TENNEY for "hall rent"; Conf# k2x9',
  "CITY OF DAYTON DES:GRANT PMT ID:4471 INDN:GARDEN CLUB CO ID:1 CCD",
  "ORIG CO NAME:VESKLUND FOUNDATION ORIG ID:11 DESC DATE: CO ENTRY DESCR:GRANT",
  "REFUND FOR CHARGE (Gift from Mr. & Mrs. Pim Vesk, Jr.)",
  "RETURNED DEPOSITED ITEM 1042 300.00 FEE 12.00",
];

export const BUDGETS = [
  'Budget\nCategory,2024 Actual,2025 Budget\nExpenses,,\nRent,2,"$12,000"\nMeals,3,1.2E+03\nTotal expenses,5,13200\n',
  "Account;Jan;Feb;March 2025;2025-04;May;Jun;Jul;Aug;Sep;Oct;Nov;Dec;Total\nMeals;90;80,50;-;;;;;;;;;70;240,50\n",
];
