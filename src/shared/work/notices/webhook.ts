import { Webhook } from "standardwebhooks";
import { retryAfterSeconds } from "../../core/http.ts";
import type { Clock } from "../../core/time.ts";
import { clip } from "../../core/wording.ts";
import type { Notice, Notifier, Outgoing, SendResult } from "../contracts/notices.ts";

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

export interface NotifyEnv {
  MAZDA_NOTIFY_URL?: string;
  MAZDA_NOTIFY_SECRET?: string;
  MAZDA_PUBLIC_URL?: string;
}

/** The low end of what Standard Webhooks recommends. */
const TIMEOUT_MS = 15_000;

// No reason quotes the address: a chat webhook's address is its password.
const unsent = (reason: string, final = false): SendResult => ({ sent: false, final, reason, wait_seconds: null });

function interpret(response: Response, now: Date): SendResult {
  const { ok, status } = response;
  if (ok) return { sent: true };
  if (status === 410) return unsent("The receiver says that the webhook is gone (HTTP 410).", true);
  if (status < 400) return unsent(`MAZDA_NOTIFY_URL redirects (HTTP ${status}). Set it to the final address.`);
  const reason = `The receiver answered HTTP ${status}.`;
  return {
    sent: false,
    final: false,
    reason,
    wait_seconds: retryAfterSeconds(response.headers, now, Number.POSITIVE_INFINITY),
  };
}

/** Null when MAZDA_NOTIFY_URL is not set. */
export function webhookNotifier(env: NotifyEnv, clock: Clock): Notifier | null {
  const { MAZDA_NOTIFY_URL: url, MAZDA_NOTIFY_SECRET: secret, MAZDA_PUBLIC_URL: publicUrl } = env;
  if (!url) return null;
  return {
    async send({ message_id, notice }: Outgoing): Promise<SendResult> {
      if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
        return unsent("MAZDA_NOTIFY_URL is not an http or https address.");
      }
      const { delivery: _, ...told } = notice;
      // No `type` at the top: Mattermost takes it for a post type, and refuses one that it does not know.
      const body = JSON.stringify({ text: chatText(notice, publicUrl), notice: told });
      const at = clock.now();
      const headers = new Headers({
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": String(Math.floor(at.getTime() / 1_000)),
      });
      try {
        if (secret) headers.set("webhook-signature", new Webhook(secret).sign(message_id, at, body));
      } catch {
        return unsent("MAZDA_NOTIFY_SECRET is not whsec_ followed by base64.");
      }
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      try {
        // A followed redirect would hand the notice to an address that nobody configured.
        const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
        await response.body?.cancel();
        return interpret(response, clock.now());
      } catch {
        return unsent(signal.aborted ? "The receiver did not answer in time." : "The receiver cannot be reached.");
      }
    },
  };
}
