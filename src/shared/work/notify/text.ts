import { clip } from "../../core/wording.ts";
import type { Notice } from "../contracts/notices.ts";

/** Under the 4,000 characters at which Slack cuts a message and older Mattermost servers split one. */
const MAX_DETAIL = 3_000;
const MAX_TITLE = 300;

const FULL_WIDTH = 0xfee0;
const wide = (character: string): string => String.fromCharCode(character.charCodeAt(0) + FULL_WIDTH);

/** Slack and Mattermost share no way to escape markup, so each such character becomes one that only looks like it. */
const inert = (line: string): string =>
  line
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, " ")
    .trim()
    .replace(/[#$&*<>@[\\\]`|~]|^[-+=]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, wide)
    // A scheme or an emoji, but not a time of day.
    .replace(/(?<!\d):(?=\S)|:(?=[^\s\d])/g, wide)
    // A bare domain.
    .replace(/\.(?=\p{L})/gu, "\u2024");

/** The only link and the only markup in the message are ours, whatever a file's name or a document says. */
export function chatText({ title, detail, path }: Notice, publicUrl: string | undefined): string {
  const quoted = clip(detail, MAX_DETAIL).split("\n").map(inert).filter(Boolean);
  const link = publicUrl && path ? [publicUrl.replace(/\/$/, "") + path.replace(/[^\w/?=&%.-]/g, "")] : [];
  const body = [`Mazda: ${inert(clip(title, MAX_TITLE))}`, ...quoted.map((line) => `> ${line}`)].join("\n");
  return [body, ...link].join("\n\n");
}
