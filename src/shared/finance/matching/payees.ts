import { descriptorNames } from "../descriptors.ts";
import { likeVendor } from "../vendors.ts";
import { isRow, type Party } from "./claims.ts";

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
