import { counted } from "../core/wording.ts";

export const winsAndLosses = ({ wins, losses }: { wins: number; losses: number }): string =>
  `${counted(wins, "win")} and ${counted(losses, "loss", "losses")}`;
