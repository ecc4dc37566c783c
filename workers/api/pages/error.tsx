import type { Context } from "hono";
import { refusalForPage } from "../../../src/shared/core/plain.ts";
import { Problem } from "../problem.ts";
import { isApiPath } from "../router.ts";
import { HtmlPage } from "./frame.tsx";
import { SignInPage } from "./sign-in.tsx";

export const wantsPage = (c: Context): boolean => !isApiPath(c) && (c.req.header("accept") ?? "").includes("text/html");

/** A problem, for a person at a browser. */
export async function errorPage(problem: Response, address: string): Promise<Response> {
  const { title, status, code, ...refused } = Problem.parse(await problem.json());
  const detail = refusalForPage(refused, undefined, address.replace(/[?&]\w+=/g, " "));
  const page =
    // A browser whose cookie has expired must still be offered the form, or it could never show a right token.
    status === 401 || code === "wrong_credentials" ? (
      <SignInPage refusal={detail} />
    ) : (
      <HtmlPage title={title} alone>
        <main>
          <section class="card">
            <h1>{title}</h1>
            <p>{detail}</p>
            <a href="/">Back to the dashboard</a>
          </section>
        </main>
      </HtmlPage>
    );
  const headers = new Headers(problem.headers);
  headers.set("content-type", "text/html; charset=utf-8");
  return new Response(await page.toString(), { status, headers });
}
