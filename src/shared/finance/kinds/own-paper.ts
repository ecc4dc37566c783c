import { readLetterhead } from "../receipt/vendor/letterhead.ts";
import { isOrganisation, type Party, type Role, readParties } from "../receipt/vendor/parties.ts";

export type OwnPaper = {
  /** The line that puts the organisation on the selling side. */
  line: string;
  /** It bills somebody else, or asks that the organisation be paid, and names no other seller. */
  sure: boolean;
};

/** A letterhead may stand under a title and a few fields. */
const LETTERHEAD_ROWS = 8;

const SELLING: Role[] = ["seller", "stockist", "payee", "lockbox"];
/** The organisation's own forms for paying somebody carry its letterhead too. */
const CLAIM = /\breimburs|\b(?:check|cheque|payment) request|\bexpense (?:report|claim)|\bvoucher\b|\bpetty cash/i;
const PAID_TO =
  /\b(?:payment|funds|check|deposit|donation|gift|grant)\b.{0,40} (?:sent|made|issued|paid) to ([^.]{3,100})/i;

/** Whether the organisation issued this paper, or is to be paid by it. */
export function findOwnPaper(text: string, organisation: string | undefined): OwnPaper | undefined {
  if (organisation === undefined) return undefined;
  const { lines, parties, ownRows } = readParties(text, organisation);
  const party = (own: boolean, roles: Role[]): Party | undefined =>
    parties.find(({ role, name }) => roles.includes(role) && isOrganisation(name, organisation) === own);
  if (party(true, ["customer"])) return undefined;

  // "From" and "To" are the seller and the customer on an invoice. Elsewhere they are who paid, or who wrote.
  const top = lines.slice(0, LETTERHEAD_ROWS);
  const isInvoice =
    top.some(({ words }) => words.includes("invoice")) && !top.some(({ words }) => words[0] === "subject");
  const sellers: Role[] = isInvoice ? [...SELLING, "sender"] : SELLING;
  const [selling, otherSeller] = [party(true, sellers), party(false, sellers)];
  const billed = party(false, isInvoice ? ["customer", "recipient"] : ["customer"]);
  const firstOther = lines.findIndex(({ kind }) => kind === "name");
  const heading = ownRows.find((row) => row < LETTERHEAD_ROWS && (firstOther < 0 || row <= firstOther));
  const heads = heading !== undefined && !party(true, ["sender"]);
  if (selling) return { line: lines[selling.row]?.text ?? "", sure: !otherSeller && (heads || billed !== undefined) };

  const paidToUs = lines.find((line) => isOrganisation(PAID_TO.exec(line.text)?.[1] ?? "", organisation));
  if (paidToUs) return { line: paidToUs.text, sure: false };
  if (!heads || otherSeller) return undefined;
  // A bill whose logo is a picture opens with its customer too, but then it bills nobody else.
  const { vouched } = readLetterhead(text, [], organisation);
  if (vouched && !billed) return undefined;
  // A bare "Customer:" may give the organisation's code in the seller's books, or its treasurer.
  const billsOther = billed !== undefined && /\b(?:to|from)\b/i.test(lines[billed.row]?.text ?? "");
  return {
    line: lines[heading]?.text ?? "",
    sure: billsOther && !vouched && !top.some(({ text }) => CLAIM.test(text)),
  };
}
