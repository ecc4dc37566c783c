import { spelledOut } from "../descriptor/vocabulary.ts";
import { descriptorNames } from "../descriptors.ts";
import { nameWords } from "../vendor-words.ts";
import { likeVendor } from "../vendors.ts";
import { type Claim, isRow, type Party } from "./claims.ts";

/** The first letters of a payee's name. Only claims that share them are compared, in the books' index and here alike. */
export function payeeKey({ vendor, vendor_key, decided }: Claim): string | null {
  const key = vendor && decided.read_key !== undefined ? decided.read_key : vendor_key;
  // A bank writes AMZN where the receipt has Amazon.
  const words = spelledOut(nameWords(key?.replaceAll("_", " ") ?? vendor ?? ""));
  return words.join("").slice(0, 3) || null;
}

export type Agreement = "yes" | "no" | "unknown";

/** Whether two parties have one payee. `printed` is a purchase or a ledger entry. */
export type ComparePayees = (printed: Party, other: Party) => Agreement;

/** Remembers its answers, since a statement repeats its merchants. */
export function payeeComparer(): ComparePayees {
  const answers = new Map<string, Agreement>();

  function compareNames(name: string, other: string, isBankText: boolean): Agreement {
    const key = `${isBankText}\n${name}\n${other}`;
    let answer = answers.get(key);
    if (!answer) {
      answer = isBankText ? descriptorNames(other, name) : likeVendor(name, other) ? "yes" : "no";
      answers.set(key, answer);
    }
    return answer;
  }

  return (printed, other) => {
    if (printed.vendor_key && printed.vendor_key === other.vendor_key) return "yes";
    const isBankText = other.claims.some(isRow);
    const found = printed.names.flatMap((name) => other.names.map((text) => compareNames(name, text, isBankText)));
    if (found.includes("yes")) return "yes";
    return found.includes("no") ? "no" : "unknown";
  };
}
