import { Buffer, isUtf8 } from "node:buffer";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { type Detector, loadDetector } from "./detector.ts";

/** Given every encoding to choose from, the detector takes the one accent on a short receipt for another alphabet. */
const includeEncodings = ["ascii", "utf-8", "cp1252"];
const LATIN = ["cp1250", "cp1254", "cp1257"];
const OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5hkscs"];
/** The detector's names that a decoder does not know. */
const LABELS: Record<string, string> = { CP932: "shift_jis", CP949: "euc-kr" };
const WESTERN = "windows-1252";

const HEAD_BYTES = 2_048;
const SAMPLE_BYTES = 65_536;
/** What another code page needs to be preferred: so many different letters, this score, and this lead. */
const LEAST_LETTERS = 3;
const LEAST_CONFIDENCE = 0.09;
const LEAST_LEAD = 2;

/** As a web page, an XML file or an OFX download states it. */
const DECLARED = /(?:<meta\s[^<>]*charset|<\?xml\s[^<>]*encoding)\s*=\s*["']?([\w-]+)|^CHARSET:(125\d)/im;
/** Another code page would make a letter of the sign, and the amount would lose its currency. */
const POUNDS_OR_YEN = /(?<![\x80-\xff])[£¥] ?\d/;
/** What Windows-1252 makes of a Polish word. */
const SIGN_IN_A_WORD = /[a-z][³¹£¥¿¯][a-z]/i;

const latin1 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("latin1");

/** Many files claim UTF-8 or Latin-1 only because their template does, so those claims are passed over. */
function declaredPage(bytes: Uint8Array): string | null {
  const [, label, number] = DECLARED.exec(latin1(bytes.subarray(0, HEAD_BYTES))) ?? [];
  const page = normalizeEncoding(label ?? (number ? `windows-${number}` : WESTERN));
  return page && page !== WESTERN && !/^(utf|replacement|x-user)/.test(page) ? page : null;
}

interface Guess {
  encoding: string | null;
  confidence: number;
}

const isWestern = ({ encoding }: Guess): boolean => encoding?.toLowerCase() === WESTERN;

const rank = (detector: Detector, text: string, pages: string[]): Guess[] =>
  detector.detectAll(Buffer.from(text, "latin1"), { includeEncodings: ["cp1252", ...pages], ignoreThreshold: true });

const pageOf = ({ encoding }: Guess): string | null => encoding && normalizeEncoding(LABELS[encoding] ?? encoding);

/** A word is written in one script. Read in the wrong page, a Western word keeps its plain letters among foreign ones. */
function mixesScripts(text: string, page: string | null): boolean {
  const words = legacyHookDecode(Buffer.from(text, "latin1"), page ?? WESTERN).match(/\p{L}+/gu) ?? [];
  const foreign = words.filter((word) => /\P{Script=Latin}/u.test(word));
  return foreign.length > 0 && foreign.filter((word) => /[a-z]/i.test(word)).length * 2 >= foreign.length;
}

/** Judged by the words that are not ASCII, since a statement's English would drown them. */
function guessedPage(detector: Detector, sample: string, words: string[]): string | null {
  const text = words.join(" ");
  if (new Set(text.match(/[\x80-\xff]/g)).size < LEAST_LETTERS || POUNDS_OR_YEN.test(sample)) return null;
  // No word of a Latin alphabet is made of accented letters alone.
  const isOtherScript = text.match(/[\x80-\xff]{4,}/g)?.some((run) => new Set(run).size >= LEAST_LETTERS);
  // Banks write in capitals, which the detector hardly knows. These alphabets pair their cases as Latin-1 does.
  const lowered = isOtherScript
    ? rank(detector, text.toLowerCase(), ["cp1251", "cp1253"]).filter((one) => !isWestern(one))
    : [];
  const all = [...rank(detector, text, isOtherScript ? [...LATIN, ...OTHER_SCRIPTS] : LATIN), ...lowered];
  const ranked = all.filter((one) => !mixesScripts(text, pageOf(one))).sort((a, b) => b.confidence - a.confidence);
  const western = ranked.find(isWestern)?.confidence ?? 0;
  const [best] = ranked;
  // The detector's own favourite needs no score where the words have shown another script.
  const isShown =
    (isOtherScript && all.every((one) => one.confidence <= (best?.confidence ?? 0))) || SIGN_IN_A_WORD.test(text);
  return best && best.confidence > Math.max(western * LEAST_LEAD, isShown ? 0 : LEAST_CONFIDENCE) ? pageOf(best) : null;
}

/** Null unless the text is in some code page other than Windows-1252. */
function otherPage(detector: Detector, bytes: Uint8Array): string | null {
  if (bytes.includes(0)) return null;
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - HEAD_BYTES);
  const sample = latin1(bytes.subarray(start, start + SAMPLE_BYTES));
  // The second byte of an East Asian character may be any from "@" up.
  const words = [...new Set(sample.match(/[@-\xff]+/g))].filter((word) => /[\x80-\xff]/.test(word));
  const isDamagedUtf8 = words.filter((word) => isUtf8(Buffer.from(word, "latin1"))).length > words.length / 2;
  return isDamagedUtf8 ? null : (declaredPage(bytes) ?? guessedPage(detector, sample, words));
}

function encodingOf(bytes: Uint8Array): string | null {
  if (isUtf8(bytes) && !bytes.includes(0)) return "utf-8";
  const detector = loadDetector();
  // A long statement's first accent may be in its last row.
  return (
    otherPage(detector, bytes) ??
    detector.detect(bytes, { includeEncodings, maxBytes: Number.MAX_SAFE_INTEGER }).encoding
  );
}

/** Text in UTF-8, UTF-16 with a byte order mark, or a code page. Bytes that are not text come out as U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, encodingOf(bytes) ?? undefined);
}
