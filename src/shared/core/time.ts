import { z } from "zod";

export const DAY_MS = 86_400_000;

/** The day in UTC, as YYYY-MM-DD, of a date, of milliseconds since 1970 or of an ISO timestamp. */
export const utcDay = (at: Date | number | string): string => new Date(at).toISOString().slice(0, 10);

/** For code that runs both in a Worker and in Node. */
export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export interface Clock {
  now(): Date;
  newId(prefix: string): string;
}

export const CalendarDate = z.iso.date();

export const DateOrder = z.enum(["MDY", "DMY"]);
export type DateOrder = z.infer<typeof DateOrder>;
