import { chardet } from "jschardet";

export type Detector = typeof chardet;

/**
 * The library unpacks 21 MB of tables at its first use, and keeps them. So in a Worker the build (`cli/local/bundle.ts`)
 * makes this load it anew each time, and the tables go with the caller's last reference.
 */
export const loadDetector = (): Detector => chardet;
