import { descriptorNames } from "../descriptor/names.ts";
import { spelledOut } from "../descriptor/vocabulary.ts";
import { likeVendor } from "../vendors.ts";
import { nameWords } from "../words.ts";
import { type Claim, isRow, type Party } from "./claims.ts";
import { daysOf, type Window } from "./windows.ts";

export type Lookup<Key> = (key: Key, day: number | null, window: Window) => Party[];

/** Finds the parties with a key in a window after a day. No date is near every day. */
function lookupBy<Key>(parties: Party[], keyOf: (party: Party) => Key): Lookup<Key> {
  const groups = Map.groupBy(parties, keyOf);
  const calendars = new Map<Key, Map<number | null, Party[]>>();
  return (key, day, [from, to]) => {
    const group = groups.get(key) ?? [];
    if (day === null) return group;
    if (group.length <= to - from) {
      return group.filter((party) => party.day === null || (party.day >= day + from && party.day <= day + to));
    }
    const calendar = calendars.get(key) ?? Map.groupBy(group, (party) => party.day);
    calendars.set(key, calendar);
    return [null, ...daysOf([day + from, day + to])].flatMap((each) => calendar.get(each) ?? []);
  };
}

const leadKey = ({ claims: [lead] }: Party): string | null => (lead ? payeeKey(lead) : null);

export const lookup = (parties: Party[]): Lookup<number> => lookupBy(parties, ({ amount_cents }) => amount_cents);

/** Finds those whose payee starts as a party's does, in a window after its day. They are filed on first use. */
export function lookupByPayee(parties: Party[]): (party: Party, window: Window) => Party[] {
  let near: Lookup<string | null> | undefined;
  return (party, window) => {
    const key = leadKey(party);
    if (key === null) return [];
    near ??= lookupBy(parties, leadKey);
    return near(key, party.day, window);
  };
}

/** The first letters of a payee's name. Only claims that share them are compared, in the books' index and here alike. */
export function payeeKey({ vendor, vendor_key, decided }: Claim): string | null {
  const key = vendor && decided.read_key !== undefined ? decided.read_key : vendor_key;
  // A bank writes AMZN where the receipt has Amazon.
  const words = spelledOut(nameWords(key?.replaceAll("_", " ") ?? vendor ?? ""));
  return words.join("").slice(0, 3) || null;
}

type Agreement = "yes" | "no" | "unknown";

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
