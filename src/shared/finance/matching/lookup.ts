import type { Party } from "./claims.ts";
import type { Window } from "./windows.ts";

export type Lookup = (key: number, day: number | null, window: Window) => Party[];

/** Finds the parties with a key, by default their amount, in a window after a day. No date is near every day. */
export function lookup(parties: Party[], keyOf = ({ amount_cents }: Party): number => amount_cents): Lookup {
  const groups = Map.groupBy(parties, keyOf);
  const calendars = new Map<number, Map<number | null, Party[]>>();
  return (key, day, [from, to]) => {
    const group = groups.get(key) ?? [];
    if (day === null) return group;
    if (group.length <= to - from) {
      return group.filter((party) => party.day === null || (party.day >= day + from && party.day <= day + to));
    }
    const calendar = calendars.get(key) ?? Map.groupBy(group, (party) => party.day);
    calendars.set(key, calendar);
    const days = Array.from({ length: to - from + 1 }, (_, offset) => day + from + offset);
    return [null, ...days].flatMap((each) => calendar.get(each) ?? []);
  };
}
