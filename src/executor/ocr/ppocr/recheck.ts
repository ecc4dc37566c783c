import { findDates } from "../../../shared/core/dates.ts";
import type { TextLine } from "../../../shared/finance/contracts/text.ts";
import { toLines } from "../../../shared/finance/receipt/lines.ts";
import { isDay, leadingDay } from "../../../shared/finance/statement/printed/days.ts";
import { type Sums, sumsFor } from "../sums.ts";
import type { Choice, Phrase } from "./lines.ts";
import { type Letter, textOf, type View } from "./recognise.ts";

export type Reread = (phrase: Phrase, view: View) => Promise<Letter[]>;
type Chosen = Map<Phrase, Letter[]>;
type Render = (choice: Choice, unsure: Set<Phrase>) => TextLine[];
/** A phrase's first reading, and then up to `count` more, each made once. */
type Opinions = (phrase: Phrase, count?: number) => Promise<Letter[][]>;

/** Views that tend to misread different characters. */
const VIEWS: View[] = [
  { stretch: 1, margin: 0.95, smear: true },
  { stretch: 1.2, margin: 0.7 },
  { stretch: 0.7, margin: 0.65 },
];
const SURE = 0.9;
/** These bound the extra work on a page of a thousand figures. */
const MAX_DATES = 6;
const MAX_FAINT_DATES = 40;
const MAX_FIGURES = 16;
const DATE_LIKE = /\d[/.'-] ?\w\w?[/.'-]|\d:\d\d|date|(?:jan|feb|mar|apr|may|ju|aug|sep|ct|nov|dec)\W{0,2}\d|20[12]\d/i;
const AMOUNT_LIKE = /\d[., ]\S{1,2}(?: ?[A-Z]{1,2})?$|^\W?\d{3,5}$|\$\d|\d\.$/;
const CUT_SHORT = /\d\.\d?$/;

const lineOf = (letters: Letter[]): ReturnType<typeof toLines>[number] | undefined =>
  toLines({ text: textOf(letters), source: "ocr" })[0];
const datesOf = (letters: Letter[]): string =>
  findDates(lineOf(letters)?.text ?? "")
    .map(({ readings }) => readings.DMY)
    .join();
/** A statement's row opens with a date that may have no year. */
function dayOf(letters: Letter[]): string {
  const day = leadingDay(textOf(letters));
  return datesOf(letters) || (day && isDay(day) ? Object.values(day.readings).join() : "");
}
const amountsOf = (letters: Letter[]): string =>
  lineOf(letters)
    ?.amounts.map(({ cents }) => cents)
    .join() ?? "";

/** The text with one character for each letter, so that a place in it is a place among them. */
const oneForOne = (letters: Letter[]): string => letters.map(({ text }) => (text.length === 1 ? text : "?")).join("");

/** The least sure of the characters that are digits, or may be. */
const weakest = (letters: Letter[]): number =>
  Math.min(
    1,
    ...letters.filter(({ text, runnerUp }) => runnerUp || /\d/.test(text)).map(({ confidence }) => confidence),
  );

const leastSure = (phrases: Phrase[], most: number): Phrase[] =>
  phrases.toSorted((a, b) => weakest(a.letters) - weakest(b.letters)).slice(0, most);

type Camp = { letters: Letter[]; weight: number };

/** The readings that show a figure, grouped by it, the best supported first. */
function camps(readings: Letter[][], figureOf: (letters: Letter[]) => string, sureness = weakest): Camp[] {
  return [...Map.groupBy(readings, figureOf)]
    .filter(([figure]) => figure !== "")
    .map(([, same]) => ({ letters: same[0] ?? [], weight: same.reduce((sum, letters) => sum + sureness(letters), 0) }))
    .sort((a, b) => b.weight - a.weight);
}

/** A reading's date alone, so that a smudged time beside it casts no doubt. */
function dateLetters(letters: Letter[]): Letter[] {
  const [date] = findDates(oneForOne(letters));
  return date ? letters.slice(date.start, date.end) : letters.slice(0, leadingDay(oneForOne(letters))?.text.length);
}

/**
 * No sum catches a misread date, so the least sure are read twice, and four times if those differ. So is every other
 * that is faint, and on a page with too many of those, the rest stay in doubt.
 */
async function settleDates(phrases: Phrase[], opinions: Opinions): Promise<{ dates: Chosen; unsure: Set<Phrase> }> {
  const dated = phrases.filter(({ letters }) => datesOf(letters) !== "");
  const rowDates = phrases.filter(({ letters }) => dayOf(letters) !== "");
  const isDated = dated.length > 0 || rowDates.length > MAX_DATES;
  const faded = isDated ? [] : phrases.filter(({ letters }) => DATE_LIKE.test(textOf(letters)));
  const sureness = (letters: Letter[]): number => weakest(dateLetters(letters));
  const always = leastSure([...dated, ...faded], MAX_DATES);
  const faint = rowDates.filter((phrase) => !always.includes(phrase) && sureness(phrase.letters) < SURE);
  const [dates, unsure] = [new Map<Phrase, Letter[]>(), new Set(faint.slice(MAX_FAINT_DATES))];
  for (const phrase of [...always, ...faint.slice(0, MAX_FAINT_DATES)]) {
    // A receipt's date that faded may look like one with no year, and only a whole one is of use there.
    const figureOf = always.includes(phrase) ? datesOf : dayOf;
    const [twice] = camps(await opinions(phrase, 1), figureOf, sureness);
    if (twice && twice.weight >= 2 * SURE) continue;
    const [best, next] = camps(await opinions(phrase), figureOf, sureness);
    if (!best) continue;
    dates.set(phrase, best.letters);
    if (best.weight < Math.max(2 * SURE, 4 * (next?.weight ?? 0))) unsure.add(phrase);
  }
  return { dates, unsure };
}

/** What else a reading may be: the recogniser's second choices, a dollar sign taken for a digit, a point that faded. */
function neighbours(letters: Letter[]): Letter[][] {
  const swapped = (at: number, text: string): Letter[] =>
    letters.map((letter, index) => (index === at ? { ...letter, text } : letter));
  const text = oneForOne(letters);
  const dollar = text.search(/(?<![\d$.,])[58]\d{1,4}\.\d\d$/);
  const point = text.search(/(?<=\$\d{0,3})\d{3}$/);
  return [
    ...letters.flatMap(({ runnerUp }, at) => (runnerUp ? [swapped(at, runnerUp)] : [])),
    ...(dollar >= 0 ? [swapped(dollar, "$")] : []),
    ...(point >= 0 ? [swapped(point, `${text[point]}.`)] : []),
  ];
}

const LOOKALIKES = ["56", "38", "08", "68", "17", "89"];

/** The figures printed elsewhere on the page that this one may be: but for one look-alike digit, or for its lost cents. */
function likeOthers(letters: Letter[], printed: Map<string, Letter[]>): Letter[][] {
  const swapped = letters.flatMap((letter, at) =>
    LOOKALIKES.filter((pair) => letter.text !== "" && pair.includes(letter.text)).map((pair) =>
      letters.with(at, { ...letter, text: pair.replace(letter.text, "") }),
    ),
  );
  const start = textOf(letters);
  const completed = CUT_SHORT.test(start)
    ? [...printed.values()].filter((other) => textOf(other).startsWith(start))
    : [];
  return [...swapped.filter((other) => printed.has(amountsOf(other))), ...completed];
}

/** The reading of each figure that most views give. */
async function vote(figures: Phrase[], opinions: Opinions): Promise<Chosen> {
  const voted: Chosen = new Map();
  for (const phrase of figures) {
    const [best] = camps(await opinions(phrase), amountsOf);
    if (best) voted.set(phrase, best.letters);
  }
  return voted;
}

/**
 * Other readings of figures whose sums fail. They stand only if a sum then proves the page, and if all the readings
 * that the page's arithmetic accepts give the same amounts.
 */
async function mendSums(all: Phrase[], opinions: Opinions, sumsWith: (trial: Chosen) => Sums): Promise<Chosen> {
  const figures = leastSure(all, MAX_FIGURES);
  const voted = await vote(figures, opinions);
  const printed = new Map(all.map(({ letters }) => [amountsOf(letters), letters]));
  printed.delete("");
  const alike = all.flatMap((phrase) =>
    likeOthers(phrase.letters, printed).map((letters): Chosen => new Map([[phrase, letters]])),
  );
  const trials = alike.length <= MAX_FIGURES ? [voted, ...alike] : [voted];
  for (const phrase of figures) {
    const readings = await opinions(phrase);
    for (const { letters } of camps([...readings, ...readings.flatMap(neighbours)], amountsOf)) {
      if (amountsOf(letters) === amountsOf(phrase.letters)) continue;
      trials.push(new Map([[phrase, letters]]), new Map([...voted, [phrase, letters]]));
    }
  }
  const accepted = trials.map((trial) => ({ trial, ...sumsWith(trial) })).filter(({ disputed }) => !disputed);
  const unanimous = accepted.every(({ amounts }) => amounts === accepted[0]?.amounts);
  return (unanimous && accepted.find(({ proven }) => proven)?.trial) || new Map();
}

/** The page's lines, after its dates and its doubtful figures have been read again. `alone` says that it is the whole document. */
export async function readAgain(
  phrases: Phrase[],
  reread: Reread,
  render: Render,
  alone: boolean,
): Promise<TextLine[]> {
  const known = new Map<Phrase, Letter[][]>();
  const opinions: Opinions = async (phrase, count = VIEWS.length) => {
    const readings = known.get(phrase) ?? [phrase.letters];
    known.set(phrase, readings);
    for (const view of VIEWS.slice(readings.length - 1, count)) readings.push(await reread(phrase, view));
    return readings;
  };
  const { dates, unsure } = await settleDates(phrases, opinions);
  const linesWith = (figures: Chosen): TextLine[] =>
    render((phrase) => figures.get(phrase) ?? dates.get(phrase) ?? phrase.letters, unsure);

  const lines = linesWith(new Map());
  const sums = alone && sumsFor(lines);
  if (sums && sums(lines).amounts !== null) return lines;
  const amounts = phrases.filter(({ letters }) => AMOUNT_LIKE.test(textOf(letters)) && datesOf(letters) === "");
  if (sums) return linesWith(await mendSums(amounts, opinions, (trial) => sums(linesWith(trial))));
  return linesWith(
    await vote(
      leastSure(amounts, MAX_FIGURES).filter(({ letters }) => weakest(letters) < SURE),
      opinions,
    ),
  );
}
