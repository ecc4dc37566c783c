import type { Party } from "./claims.ts";
import { payeeKey } from "./payees.ts";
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
