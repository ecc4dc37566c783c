import { findAmounts } from "../../../shared/core/money.ts";
import type { TextLine } from "../../../shared/finance/contracts/text.ts";
import type { Place } from "../engine.ts";
import type { ModelFiles } from "../models.ts";
import { type Grey, resized } from "../picture.ts";
import { sumsFor } from "../sums.ts";
import { type Detected, detect, detectClosely, typicalHeight } from "./detect.ts";
import { arrange, type Phrase, toLines } from "./lines.ts";
import { type Network, openNetwork } from "./network.ts";
import { type Reread, readAgain } from "./recheck.ts";
import { LINE_HEIGHT, meanConfidence, openRecogniser, type Recogniser, textOf } from "./recognise.ts";
import { type Strip, scaled, upsideDown } from "./strip.ts";

type PpOcr = { detector: Network; recognise: Recogniser };

/** Mean confidences: below the first a strip is no print, and above the second it is the right way up. */
const LEGIBLE = 0.5;
const SURELY_UPRIGHT = 0.93;
const SAMPLES = 5;

export async function openPpOcr({ detector, recogniser }: ModelFiles): Promise<PpOcr> {
  return { detector: await openNetwork(detector), recognise: await openRecogniser(recogniser) };
}

/** Reads every strip, the right way up. A few of the longest tell which way that is. */
async function readStrips(
  recognise: Recogniser,
  picture: Grey,
  strips: Strip[],
): Promise<{ phrases: Phrase[]; flipped: boolean }> {
  const read = async (some: Strip[]): Promise<Phrase[]> => {
    const phrases: Phrase[] = [];
    for (const strip of some) phrases.push({ strip, letters: await recognise(picture, strip) });
    return phrases;
  };
  const sure = (phrases: Phrase[]): number => meanConfidence(phrases.flatMap(({ letters }) => letters));
  const longest = strips.toSorted((a, b) => b.length / b.height - a.length / a.height);
  const [samples, rest] = [longest.slice(0, SAMPLES), longest.slice(SAMPLES)];
  const upright = await read(samples);
  const turned = sure(upright) >= SURELY_UPRIGHT ? [] : await read(samples.map(upsideDown));
  const flipped = sure(turned) > sure(upright);
  const phrases = flipped ? [...turned, ...(await read(rest.map(upsideDown)))] : [...upright, ...(await read(rest))];
  return { phrases, flipped };
}

const isPrint = ({ letters }: Phrase): boolean => textOf(letters) !== "" && meanConfidence(letters) >= LEGIBLE;

const countAmounts = (lines: TextLine[]): number => lines.flatMap(({ text }) => findAmounts(text)).length;

type Look = { lines: TextLine[]; upright: Detected };

async function readFound(
  original: Grey,
  { page, alone }: Place,
  recognise: Recogniser,
  found: Detected,
): Promise<Look> {
  // Print far larger than the recogniser's lines would be sampled with gaps.
  const shrink = LINE_HEIGHT / typicalHeight(found.strips);
  const picture = shrink < 1 ? await resized(original, shrink) : original;
  const scale = picture.width / original.width;
  const read = await readStrips(
    recognise,
    picture,
    found.strips.map((strip) => scaled(strip, scale)),
  );
  const [phrases, angle] = [read.phrases.filter(isPrint), found.angle + (read.flipped ? Math.PI : 0)];
  const rows = arrange(phrases, angle);
  const reread: Reread = ({ strip }, view) => recognise(picture, strip, view);
  return {
    lines: await readAgain(phrases, reread, (choice, unsure) => toLines(rows, picture, page, choice, unsure), alone),
    upright: { angle, strips: phrases.map(({ strip }) => scaled(strip, 1 / scale)) },
  };
}

/** The lines of one picture. Where its sums fail even when read again, a closer look is kept if it mends them. */
export async function readPage(picture: Grey, place: Place, { detector, recognise }: PpOcr): Promise<TextLine[]> {
  const { lines, upright } = await readFound(picture, place, recognise, await detect(detector, picture));
  const sums = place.alone && lines.length > 0 && sumsFor(lines);
  if (!sums || sums(lines).amounts !== null) return lines;
  const closer = await readFound(picture, place, recognise, await detectClosely(detector, picture, upright));
  // Sums also come out when the figure that upset them, such as a tip in pen, goes unseen.
  return sums(closer.lines).disputed || countAmounts(closer.lines) < countAmounts(lines) ? lines : closer.lines;
}
