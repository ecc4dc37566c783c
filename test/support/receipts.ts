const amount = (cents: number) => (cents / 100).toFixed(2);

interface Invented {
  vendor?: string;
  date?: string;
  /** Before tax, which is a tenth of it. */
  cents?: number;
  number?: string | null;
  /** Printed instead of the true total. */
  total?: number;
  totalLabel?: string;
}

/** An invented till receipt whose arithmetic holds, unless `total` says otherwise. It comes to 1.1 times `cents`. */
export function receipt(invented: Invented = {}) {
  const { vendor = "Larkspur Paper Supply", date = "03/14/2026", cents = 2000, totalLabel = "TOTAL" } = invented;
  const { number = `R-${cents}77` } = invented;
  const tax = Math.round(cents / 10);
  const total = invented.total ?? cents + tax;
  return [
    vendor,
    "18 Quarry Road",
    ...(number ? [`Receipt No: ${number}`] : []),
    `Date: ${date}`,
    `Sundries ${amount(cents - 300)}`,
    "Twine 3.00",
    `SUBTOTAL ${amount(cents)}`,
    `TAX ${amount(tax)}`,
    `${totalLabel} ${amount(total)}`,
    `VISA ${amount(total)}`,
  ].join("\n");
}
