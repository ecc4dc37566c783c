import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { signOut } from "../../../src/shared/access/operations.ts";
import { LIFETIME_SECONDS, openSession } from "../../../src/shared/access/tokens.ts";
import { sha256 } from "../../../src/shared/core/digest.ts";
import type { Caller } from "../../../src/shared/core/roles.ts";
import { COOKIE, holderOf, holderOfCookie, redeemLink, refuseCrossSite } from "../access/authenticate.ts";
import { ACCESS_LOGOUT, accessSession } from "../access/cloudflare-access.ts";
import { countRequest, countWrongCredential } from "../access/rate-limits.ts";
import { type Api, route } from "../router.ts";
import { HtmlPage, PAGE_ROLES } from "./frame.tsx";
import type { Html } from "./parts/blocks.tsx";
import { Input } from "./parts/forms.tsx";

export const SignInPage = ({ refusal }: { refusal: string | null }): Html => (
  <HtmlPage title="Sign in" alone>
    <main>
      <form class="card" method="post" action="/sign-in">
        <h1 class="row">
          <img src="/assets/icon.svg" alt="" width="28" height="28" /> Sign in to Mazda
        </h1>
        {refusal && (
          <p class="note bad" role="alert">
            {refusal}
          </p>
        )}
        <div class="row ends">
          <Input label="Your token" type="password" name="token" autocomplete="current-password" required autofocus />
          <button type="submit" class="primary">
            Sign in
          </button>
        </div>
        <p class="faint small">
          Or run <code>mazda sign-in</code> (in a clone, <code>npm run mazda -- sign-in</code>), and open the link that
          it prints. Each link works once.
        </p>
      </form>
    </main>
  </HtmlPage>
);

/** The form is shown in place of the page that was asked for, so that page is its referrer. */
function wantedPage(c: Context<Api>): string {
  const from = URL.parse(c.req.header("referer") ?? "");
  const isOurs = c.req.method === "POST" && from?.origin === new URL(c.req.url).origin;
  return isOurs && from.pathname !== "/sign-in" ? from.href : "/";
}

async function endCookieSession(c: Context<Api>): Promise<void> {
  const secret = getCookie(c, COOKIE);
  if (secret) await c.var.services.credentials.endSession(await sha256(secret), "cookie");
}

async function admit(c: Context<Api>, caller: Caller | null, refusal: string): Promise<Response> {
  if (!caller) {
    countWrongCredential(c);
    return c.html(<SignInPage refusal={refusal} />, 401);
  }
  countRequest(c, caller);
  if (![...PAGE_ROLES, "operator"].includes(caller.role)) {
    return c.html(
      <SignInPage refusal={`A token with the role ${caller.role} is for a program, and opens no pages.`} />,
      403,
    );
  }
  const secure = new URL(c.req.url).protocol === "https:";
  // Or else the session that this one replaces would outlive Sign out.
  await endCookieSession(c);
  const secret = await openSession(c.var.services, caller, "cookie");
  setCookie(c, COOKIE, secret, { path: "/", httpOnly: true, sameSite: "Lax", secure, maxAge: LIFETIME_SECONDS.cookie });
  return c.redirect(wantedPage(c), 303);
}

const OPEN = { tags: ["pages"], roles: "anyone", onFullDisk: true, whileRestoring: true } as const;

route(
  {
    route: "GET /sign-in",
    summary: "The sign-in form, or with `code` a sign-in link",
    ...OPEN,
    replies: { 200: "The form", 303: "Signed in" },
  },
  async (c) => {
    const code = c.req.query("code");
    // A program that checks a link with HEAD must not use it up.
    if (!code || c.req.method === "HEAD") return c.html(<SignInPage refusal={null} />);
    const caller = await redeemLink(c, code);
    if (!caller && (await holderOfCookie(c, getCookie(c, COOKIE) ?? ""))) return c.redirect("/", 303);
    return admit(c, caller, "That link has been used, or has expired.");
  },
);

route(
  { route: "POST /sign-in", summary: "Sign in with a token", ...OPEN, replies: { 303: "Signed in" } },
  bodyLimit({ maxSize: 10_000 }),
  async (c) => {
    refuseCrossSite(c);
    const token = new URLSearchParams(await c.req.text()).get("token")?.trim() ?? "";
    return admit(c, await holderOf(c, await sha256(token)), "That token is not valid, or has been revoked.");
  },
);

route(signOut, async (c) => {
  await endCookieSession(c);
  deleteCookie(c, COOKIE, { path: "/" });
  // Access does not see the paths that bypass it, so there its token would work until it expired.
  const atAccess = await accessSession(c).catch(() => null);
  if (atAccess) await c.var.services.credentials.addSession(atAccess);
  return c.json({ next: atAccess ? ACCESS_LOGOUT : "/sign-in" }, 200);
});
