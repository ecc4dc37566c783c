import type { DateOrder } from "../core/time.ts";

/** An address, a tax number or a footer is short, and lies near one end of a document. */
const CHARACTERS_AN_END = 6_000;

const endsOf = (text: string): string =>
  text.length > 2 * CHARACTERS_AN_END ? `${text.slice(0, CHARACTERS_AN_END)}\n${text.slice(-CHARACTERS_AN_END)}` : text;

/** Each state, with the first two digits of its ZIP codes: "ID 40213" is a terminal's number, not Idaho. */
const STATES = `AL Alabama 3[56], AK Alaska 99, AZ Arizona 8[56], AR Arkansas 7[12], CA California 9[0-6],
CO Colorado 8[01], CT Connecticut 06, DE Delaware 19, DC Columbia 20, FL Florida 3[2-4], GA Georgia 3[019],
HI Hawaii 96, ID Idaho 83, IL Illinois 6[0-2], IN Indiana 4[67], IA Iowa 5[0-2], KS Kansas 6[67], KY Kentucky 4[0-2],
LA Louisiana 7[01], ME Maine 0[34], MD Maryland 2[01], MA Massachusetts 0[12], MI Michigan 4[89], MN Minnesota 5[56],
MS Mississippi 3[89], MO Missouri 6[3-5], MT Montana 59, NE Nebraska 6[89], NV Nevada 8[89], NH Hampshire 03,
NJ Jersey 0[78], NM Mexico 8[78], NY York 1[0-4], NC Carolina 2[78], ND Dakota 58, OH Ohio 4[3-5], OK Oklahoma 7[34],
OR Oregon 97, PA Pennsylvania 1[5-9], RI Island 02, SC Carolina 29, SD Dakota 57, TN Tennessee 3[78], TX Texas 7[35-9],
UT Utah 84, VT Vermont 05, VA Virginia 2[02-4], WA Washington 9[89], WV Virginia 2[4-6], WI Wisconsin 5[34],
WY Wyoming 8[23]`
  .split(/,\s/)
  .map((entry) => {
    const [code = "", name = "", zip = ""] = entry.split(" ");
    // These three are also words that come before a number, so they need an address's comma.
    const before = /ID|IN|OR/.test(code) ? ", ?" : "(?:, ?|[a-z.] ?|[A-Z] )";
    return `(?:${before}${code}|, ${code[0]}${code[1]?.toLowerCase()}|${name}|${name.toUpperCase()})[., ]{0,3}${zip}`;
  });

/** Canada, the Caribbean and toll-free lines share the United States' way of writing a telephone number. */
const NOT_US_AREAS = `204 226 236 249 250 257 263 289 306 343 354 365 367 368 382 403 416 418 428 431 437 438 450 468 474
506 514 519 548 579 581 584 587 604 613 639 647 672 683 705 709 742 753 778 780 782 807 819 825 867 873 879 902 905 942
242 246 264 268 284 345 441 473 649 658 664 721 758 767 784 809 829 849 868 869 876 555 800 833 844 855 866 877 888 900`;
const US_AREA = `(?!${NOT_US_AREAS.split(/\s/).join("|")})[2-9][0-8]\\d`;

/** A country's name as the end of an address, and not as the origin of goods or the aim of a trip. */
const named = (countries: string): RegExp => new RegExp(`(?:^|\\d[^\\n]{0,40}, )(?:${countries})\\.?$`, "im");

const UNITED_STATES = [
  named("United States(?: of America)?|USA"),
  new RegExp(`(?:${STATES.join("|")})\\d{3}(?![\\d/]|[.,]\\d)`),
  new RegExp(`\\(${US_AREA}\\) ?-?[2-9]\\d\\d[- ]\\d{4}(?!\\d)`),
  new RegExp(`(?:^|(?:tel|ph|phone|fax)\\W{0,3}|\\+1[- ])${US_AREA}([-. ])[2-9]\\d\\d\\1\\d{4}(?![\\d-])`, "im"),
  /\bF?EIN\W{0,3}\d\d-\d{7}\b/,
];

const CANADIAN_POSTCODE = /\b[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d\b/;
/** Canada, Puerto Rico and the Philippines write both ways, and East Asia puts the year first. */
const EITHER_WAY = [
  CANADIAN_POSTCODE,
  /\b(?:HST|PST|QST|TPS|TVQ)\b(?<!\d ?(?:[AP]M )?[HP]ST)|\b(?:CAD|PHP|JPY|CNY|KRW|TWD)\b|\bCA?\$|[₱₩]/,
  /\b(?:canada|philippines|puerto rico)\b(?! dry)|, PR,? 00\d{3}/i,
];

const UK_AREAS =
  "A[BL]|B[ABDHLNRST]?|C[ABFHMORTVW]|D[ADEGHLNTY]|E[CHNX]?|F[KY]|G[LUY]?|H[ADGPRSUX]|I[GMPV]|JE|K[ATWY]|L[ADELNSU]?|M[EKL]?|N[EGNPRW]?|O[LX]|P[AEHLOR]|R[GHM]|S[AEGKLMNOPRSTWY]?|T[ADFNQRSW]|UB|W[ACDFNRSV]?|YO|ZE";
/** The countries of Europe that put the day first, as an IBAN or a VAT number starts. */
const EUROPE = "AT|BE|BG|CH|CY|CZ|DE|DK|EE|ES|FI|FR|GB|GR|HR|IE|IS|IT|LI|LU|LV|MT|NL|NO|PL|PT|RO|SI|SK";
const CALLING_CODES = "3[0-49]|35[1-8]|4[013-578]|49|42[01]|5[1-8]|6[0-24-6]|9[0-2]|97[12]";
const DAY_FIRST_CURRENCIES =
  "EUR|GBP|CHF|DKK|NOK|PLN|CZK|RON|AUD|NZD|SGD|HKD|MYR|INR|IDR|THB|BRL|MXN|ARS|ILS|AED|TRY|NGN";

const UK_POSTCODE = new RegExp(
  `(?:^|[a-z,] |[A-Z]{3} )(?:${UK_AREAS})\\d[A-Z\\d]? \\d[ABD-HJLNP-UW-Z]{2}(?<!LB|EA)(?= ?(?:[,.|]|$))`,
  "m",
);
const AUSTRALIA =
  /(?:[A-Za-z],? (?:NSW|VIC|QLD)|, (?:TAS|ACT|NT|SA|WA)),? \d{4}(?![\w.,])|\bABN\W{0,3}\d\d ?\d{3} ?\d{3} ?\d{3}\b/;

const DAY_FIRST = [
  AUSTRALIA,
  /\b(?:SDN\.? ?BHD|Sdn\.? ?Bhd|P(?:TY|ty|TE|te|VT|vt)\.? L(?:TD|td)|GSTIN|CNPJ|SIRET|USt-?Id|Steuernummer|P\. ?IVA)/,
  new RegExp(`\\b(?:${EUROPE})\\d\\d ?[A-Z\\d]{4}(?: ?\\d{4}){2}(?: ?[A-Z\\d]{1,4}){1,5}\\b`),
  new RegExp(`\\b(?:VAT|TVA|BTW|IVA|UID|MwSt)\\b[^\\d\\n]{0,20}\\b(?:${EUROPE})[ U]?\\d[\\d ]{6}`),
  /\bVAT (?:Reg\w*\.? ?)?(?:No|Number)?\W{0,3}\d{3} ?\d{4} ?\d\d\b/i,
  new RegExp(
    `(?:^|(?:\\b[TPF]|tel|telefon|phone|fax|mobile?)\\W{1,3}|[,|] )\\+(?:${CALLING_CODES})[- (]{0,2}\\d[\\d ()-]{7}`,
    "im",
  ),
  named(
    "United Kingdom|UK|England|Scotland|Ireland|Australia|New Zealand|Singapore|Malaysia|India|Germany|Deutschland|France|(?:The )?Netherlands|Belgium|Austria|Switzerland|Spain|Italy",
  ),
];

const DAY_FIRST_MONEY = new RegExp(
  `[£€₹] ?-?\\d|\\d ?€|\\bRM ?\\d+\\.\\d\\d|\\((?:RM|[£€])\\)|(?:\\d[.,]\\d\\d ?|\\()(?:${DAY_FIRST_CURRENCIES})\\b|\\b(?:${DAY_FIRST_CURRENCIES}) ?-?[\\d,.']{1,12}[.,]\\d\\d|^(?:${DAY_FIRST_CURRENCIES})$`,
  "m",
);
/** Words of bookkeeping in German, Dutch, French, Spanish, Italian, Portuguese, Danish, Norwegian and Malay. */
const DAY_FIRST_WORDS = new RegExp(
  `(?<!\\p{L})(?:${`datum rechnung betrag summe mwst gesamt quittung buchungstag buchung verwendungszweck konto kontoauszug
saldo umsatz währung bedrag omschrijving rekening totaal factuur btw facture montant libellé solde tva ttc débit crédit
fecha factura importe concepto descripción iva fattura importo totale descrizione scontrino fatura descrição valor
dato beløb beløp tekst moms jumlah tarikh tunai resit`.replace(/\s/g, "|")})(?!\\p{L})`,
  "giu",
);
const DOLLARS = /\$|\bUSD\b/;

/** Dots between the parts, as in 02.03.2026, are how continental Europe writes a date. */
export const isDotted = (date: string): boolean =>
  /^(?:\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.(?:\d\d)?)(?!\d)/.test(date);

/**
 * The order of day and month in the country that `text` comes from, by its addresses, telephone and tax numbers, IBAN,
 * currency and language, and by whether its dates are `dotted`. Null where nothing shows it, or the signs conflict.
 * Give a statement's own words and currency but not its rows, which name shops in any country.
 */
export function countryOrder(text: string, dotted = false): DateOrder | null {
  const ends = endsOf(text);
  const shows = (signs: RegExp[]): boolean => signs.some((sign) => sign.test(ends));
  if (shows(EITHER_WAY)) return null;
  const words = new Set(ends.toLowerCase().match(DAY_FIRST_WORDS));
  // Beside a "$" these settle nothing: a part number can look like a postcode, OCR takes "$" for "£", and French and
  // Spanish are spoken in North America too.
  const hinted = dotted || words.size >= 2 || DAY_FIRST_MONEY.test(ends) || UK_POSTCODE.test(ends);
  const dayFirst = shows(DAY_FIRST) || (hinted && !DOLLARS.test(ends));
  if (!shows(UNITED_STATES)) return dayFirst ? "DMY" : null;
  return dayFirst || UK_POSTCODE.test(ends) ? null : "MDY";
}

/** A sales tax that only one currency's countries charge, on a line with its amount. */
const charged = (names: string): RegExp =>
  new RegExp(`^[^\\n]{0,12}\\b(?:${names})(?![a-z])[^\\n]{0,30}\\d[.,]\\d\\d`, "im");
const HOMES: { currency: string; place: RegExp; tax?: RegExp }[] = [
  { currency: "GBP", place: UK_POSTCODE },
  { currency: "AUD", place: AUSTRALIA },
  {
    currency: "CAD",
    place: new RegExp(`\\b(?:AB|BC|MB|NB|NL|NS|ON|PE|QC|SK),? +${CANADIAN_POSTCODE.source}`),
    tax: charged("HST|QST|TVQ"),
  },
  { currency: "INR", place: /\bGSTIN\b/, tax: charged("[CI]GST") },
  { currency: "CHF", place: /\bCHE-\d{3}\.\d{3}|\bCH\d\d ?\d{4} ?\d|MWST\.? [278]\.\d ?%/ },
  { currency: "DKK", place: /\bCVR\b/ },
  { currency: "NOK", place: /\bMVA\b/ },
  { currency: "SEK", place: /\d,\d\d ?kr\b/i },
  {
    currency: "EUR",
    place: /\b(?:SIRET|USt-?Id|Steuernummer|MwSt|TVA|P\. ?IVA)\b/i,
    tax: charged("USt|MwSt(?=.{0,3}(?:19|7|20) ?%)|B\\.?T\\.?W"),
  },
];

/**
 * The money of the country that `text` comes from, where that is not the United States. It is `taxed` where that
 * country's tax was charged, as it is only to a buyer there.
 */
export function homeCurrency(text: string): { currency: string; taxed: boolean } | undefined {
  const ends = endsOf(text);
  if (UNITED_STATES.some((sign) => sign.test(ends))) return undefined;
  const home = HOMES.find(({ place, tax }) => place.test(ends) || tax?.test(ends));
  if (home) return { currency: home.currency, taxed: home.tax?.test(ends) ?? false };
  const continental = /\d,\d\d(?!\d)/.test(ends) && new Set(ends.toLowerCase().match(DAY_FIRST_WORDS)).size >= 2;
  return continental ? { currency: "EUR", taxed: false } : undefined;
}
