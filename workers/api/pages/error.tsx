import type { Context } from "hono";
import { HtmlPage } from "./frame.tsx";
import { SignInPage } from "./sign-in.tsx";

export const wantsPage = (c: Context): boolean =>
  !c.req.path.startsWith("/v1/") && (c.req.header("accept") ?? "").includes("text/html");

/** A problem, for a person at a browser. */
export async function errorPage(problem: Response): Promise<Response> {
  const { title, detail, status } = await problem.json<{ title: string; detail: string; status: number }>();
  const page =
    status === 401 ? (
      <SignInPage refusal={/bearer token/i.test(detail) || !detail.includes("sign in") ? detail : null} />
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
  return new Response(await page.toString(), { status, headers: { "content-type": "text/html; charset=utf-8" } });
}
