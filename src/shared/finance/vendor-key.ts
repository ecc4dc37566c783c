import { wordsOf } from "./words.ts";

/** A lower-case snake slug. */
export function vendorKeyOf(name: string): string {
  const words = wordsOf(name);
  const slug = words.flatMap((word) => word.match(/[a-z0-9]+/g) ?? []).join("_");
  if (slug !== "" && words.every((word) => /^[a-z0-9]+$/.test(word))) return slug;
  // Without the digest, every name in another script would share one key.
  let digest = 0x811c9dc5;
  for (const letter of words.join("") || name.trim()) {
    digest = Math.imul(digest ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  }
  return `${slug || "vendor"}_${(digest >>> 0).toString(36)}`;
}

/** A handle for people, not a unique key. It has no place for a sign, so a refund looks like its purchase. */
export function idLight(vendor_key: string, date: string, cents: number): string {
  const [year = "", month, day] = date.split("-");
  const amount = Math.abs(cents);
  return [vendor_key, month, day, year.slice(2), Math.floor(amount / 100), `${amount % 100}`.padStart(2, "0")].join(
    "_",
  );
}
