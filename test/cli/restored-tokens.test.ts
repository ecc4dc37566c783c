import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Server, useServer, withClient } from "../support/server.ts";
import { borrowInstance } from "../support/spare.ts";
import { useMazda } from "./mazda.ts";

const variables = { MAZDA_EXECUTOR_URL: "" };
const source = useServer({ variables });
const mazda = useMazda({ inProcess: true });
const envOf = ({ url, token }: Server) => ({ MAZDA_URL: url, MAZDA_TOKEN: token });

test("in a restored copy no token, session or link works until the operator resumes that token", async () => {
  const issue = (on: Server, name: string) => on.ok("POST", "/v1/tokens", { name, role: "viewer" });
  const [gone, kept, lost] = [await issue(source, "gone"), await issue(source, "kept"), await issue(source, "lost")];
  const link = async () => (await source.ok("POST", "/v1/sign-in-links")).path;
  const signedIn = await fetch(source.url + (await link()), { redirect: "manual" });
  const [cookie = "", unused] = [signedIn.headers.get("set-cookie")?.split(";")[0], await link()];
  const file = join(mazda.cwd, "books.tar.gz");
  expect(await mazda.run(["backup", file], envOf(source))).toMatchObject({ code: 0 });
  await source.ok("DELETE", `/v1/tokens/${gone.id}`);

  const copy = withClient(await borrowInstance({ variables }));
  onTestFinished(() => copy.close());
  expect((await mazda.run(["restore", file], envOf(copy))).stdout).toContain(`${kept.id}  kept`);
  const statusOf = async (path: string, headers = {}) =>
    (await fetch(copy.url + path, { headers, redirect: "manual" })).status;
  const statuses = () =>
    Promise.all([gone, kept, lost].map(({ token }) => statusOf("/v1/me", { authorization: `Bearer ${token}` })));
  expect([...(await statuses()), await statusOf("/", { cookie }), await statusOf(unused)]).toEqual(Array(5).fill(401));
  expect(await (await copy.send("/settings/access")).text()).toContain(`/v1/tokens/${kept.id}/resume`);

  expect(await mazda.run(["resume-token", kept.id], envOf(copy))).toMatchObject({ code: 0 });
  await issue(copy, "Lost");
  expect((await copy.call("POST", `/v1/tokens/${lost.id}/resume`)).status).toBe(404);
  expect(await statuses()).toEqual([401, 200, 401]);
});
