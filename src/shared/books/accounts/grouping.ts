// Sorts statements into accounts, from what they are called, the links between them and people's choices alone.
import { accountName } from "../../finance/contracts/statement.ts";
import { byText } from "../../finance/matching/claims.ts";
import type { Basis, Link } from "./links.ts";

export interface Names {
  /** By whoever uploaded it. */
  given: string | null;
  /** By the file itself. */
  printed: string | null;
}

/** `chosen` is the account that a person said it is of. */
export type Member = Names & { seq: number; document_id: string; chosen: string | null };
export type Linked = Link & { one: number; other: number };

type Known = Record<"given" | "numbers" | "printed", Set<string>>;
type Group<Each> = Known & { members: Each[]; shuns: Set<number> };

const SUREST_FIRST: Basis[] = ["rows", "balance", "sequel"];

const namesOf = ({ given, printed }: Names): string[] => [accountName(given), printed].filter((name) => name !== null);

function knownAs(names: Names): Known {
  const set = (name: string | null | undefined): Set<string> => new Set(name ? [name] : []);
  const number = namesOf(names).find((name) => /^\d+$/.test(name));
  return { given: set(accountName(names.given)), numbers: set(number), printed: set(names.printed) };
}

/** "Checking" and 4411 may be one account. Two names of one sort are two. */
function clash(a: Known, b: Known): boolean {
  const sort = (["given", "numbers", "printed"] as const).find((each) => a[each].size > 0 && b[each].size > 0);
  return sort !== undefined && a[sort].isDisjointFrom(b[sort]);
}

/** Whether their names leave it open if two statements are of one account. */
export const namesLeaveOpen = (a: Names, b: Names): boolean =>
  !clash(knownAs(a), knownAs(b)) && !namesOf(a).some((name) => namesOf(b).includes(name));

/** The same for two accounts, by the names of all their statements. */
export function mayBeOneAccount(a: Names[], b: Names[]): boolean {
  const knownOf = (all: Names[]): Known => {
    const known = all.map(knownAs);
    const union = (sort: keyof Known): Set<string> => new Set(known.flatMap((each) => [...each[sort]]));
    return { given: union("given"), numbers: union("numbers"), printed: union("printed") };
  };
  return !clash(knownOf(a), knownOf(b));
}

/** Each list is one account's statements, oldest first. */
export function groupStatements<Each extends Member>(members: Each[], links: Linked[]): Each[][] {
  const bySeq = new Map(members.map((member) => [member.seq, member]));
  const groups = new Map<number, Group<Each>>(
    members.map((member) => [member.seq, { ...knownAs(member), members: [member], shuns: new Set() }]),
  );
  function join(one: number, other: number, may: (a: Group<Each>, b: Group<Each>) => boolean): void {
    const [a, b] = [groups.get(one), groups.get(other)];
    if (!a || !b || a === b) return;
    const [small, large] = a.members.length < b.members.length ? [a, b] : [b, a];
    if (!may(small, large)) return;
    for (const sort of ["given", "numbers", "printed"] as const) for (const name of small[sort]) large[sort].add(name);
    for (const seq of small.shuns) large.shuns.add(seq);
    for (const member of small.members) groups.set(member.seq, large);
    large.members.push(...small.members);
  }
  const inOrder = members.toSorted((a, b) => byText(a.document_id, b.document_id));
  function joinBy(keysOf: (member: Each) => (string | null)[], may: Parameters<typeof join>[2]): void {
    const firsts = new Map<string, number>();
    for (const member of inOrder) {
      for (const key of keysOf(member).filter((each) => each !== null)) {
        if (!firsts.has(key)) firsts.set(key, member.seq);
        join(firsts.get(key) ?? member.seq, member.seq, may);
      }
    }
  }
  const namesFit = (a: Known, b: Known): boolean => !clash(a, b);
  joinBy(
    ({ chosen, given }) => [accountName(chosen), accountName(given)],
    () => true,
  );
  joinBy(namesOf, namesFit);

  const shun = (one: number, other: number): void => {
    groups.get(one)?.shuns.add(other);
    groups.get(other)?.shuns.add(one);
  };
  for (const { basis, one, other } of links) if (basis === "apart") shun(one, other);
  const ends = ({ one, other }: Linked): (Each | undefined)[] => [bySeq.get(one), bySeq.get(other)];
  const tie = (link: Linked): string =>
    ends(link)
      .map((member) => member?.document_id)
      .sort()
      .join();
  // Files that merely follow one another need a payee in common, until a person has said whose such a file is.
  const counts = (link: Linked): boolean =>
    link.basis !== "sequel" || link.strength > 0 || ends(link).some((member) => member?.chosen);
  for (const basis of SUREST_FIRST) {
    const own = links.filter((link) => link.basis === basis && counts(link));
    for (const { one, other } of own.sort((a, b) => b.strength - a.strength || byText(tie(a), tie(b)))) {
      join(
        one,
        other,
        (a, b) => namesFit(a, b) && (basis === "rows" || !a.members.some(({ seq }) => b.shuns.has(seq))),
      );
    }
  }
  return [...new Set(groups.values())].map((group) => group.members.sort((a, b) => a.seq - b.seq));
}
