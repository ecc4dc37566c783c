import { counted } from "../core/wording.ts";

export const winsAndLosses = ({ wins, losses }: { wins: number; losses: number }): string =>
  `${counted(wins, "win")} and ${counted(losses, "loss", "losses")}`;

const NAMED = 5;

export const someOf = (names: string[]): string =>
  names.slice(0, NAMED).join(", ") + (names.length > NAMED ? ` and ${names.length - NAMED} more` : "");
