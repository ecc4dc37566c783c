import { DAY_MS, utcDay } from "../../src/shared/core/time.ts";
import { YEAR } from "./model.ts";

/** Months count from 1, and both may run over: day 0 is the last of the month before. */
export const dayOf = (month: number, day: number): string => utcDay(Date.UTC(YEAR, month - 1, day));
export const after = (date: string, days: number): string => utcDay(Date.parse(date) + days * DAY_MS);
export const businessDay = (date: string): string =>
  after(date, [1, 0, 0, 0, 0, 0, 2][new Date(date).getUTCDay()] ?? 0);

export const monthDay = (date: string): string => `${date.slice(5, 7)}/${date.slice(8)}`;
export const slashed = (date: string): string => `${monthDay(date)}/${date.slice(0, 4)}`;
export const shortYear = (date: string): string => `${monthDay(date)}/${date.slice(2, 4)}`;
const LONG = new Intl.DateTimeFormat("en-US", { dateStyle: "long", timeZone: "UTC" });
export const spelled = (date: string): string => LONG.format(new Date(date));

const GROUPED = new Intl.NumberFormat("en-US", { minimumFractionDigits: 2 });
export const plain = (cents: number): string => (cents / 100).toFixed(2);
export const grouped = (cents: number): string => GROUPED.format(cents / 100 || 0);
export const dollars = (cents: number): string => `${cents < 0 ? "-" : ""}$${grouped(Math.abs(cents))}`;
