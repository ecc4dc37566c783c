import type { Reader } from "../audit.ts";
import { AGENT_READERS } from "./agents.ts";
import { BOOK_READERS } from "./books.ts";
import { FILE_READERS } from "./files.ts";
import { FINANCE_READERS } from "./finance.ts";

export const READERS: Reader[] = [...FINANCE_READERS, ...BOOK_READERS, ...FILE_READERS, ...AGENT_READERS];
