/** The whole seconds that a Retry-After header asks for, as a number or a date. Null when it asks for no wait. */
export function retryAfterSeconds(headers: Pick<Headers, "get"> | undefined, now: Date, most: number): number | null {
  const value = headers?.get("retry-after")?.trim() ?? "";
  // Date.parse would take "5" or "-1" for a month.
  const seconds = /^[-+\d.]+$/.test(value) ? Number(value) : (Date.parse(value) - now.getTime()) / 1_000;
  return seconds > 0 ? Math.min(Math.ceil(seconds), most) : null;
}
