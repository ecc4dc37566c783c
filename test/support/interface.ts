// What outside programs rely on, as one fact to a line, so that an addition leaves every earlier line standing.
import { globSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Command } from "commander";
import { loadCommands } from "../../src/cli/commands/index.ts";
import { allows } from "../../src/shared/core/operation.ts";
import { Role } from "../../src/shared/core/roles.ts";
import type { Json, Server } from "./server.ts";

export const RECORDED = "test/fixtures/interface.txt.gz";
export const recorded = () => gunzipSync(readFileSync(RECORDED)).toString().split("\n");

const isProse = (key: string, value: unknown) => /^(description|summary)$/.test(key) && typeof value === "string";

function factsOf(value: Json, at: string): string[] {
  if (typeof value !== "object" || value === null) return [`${at} = ${JSON.stringify(value)}`];
  // A list's order is no promise, but each parameter must keep its own facts.
  if (Array.isArray(value)) return value.flatMap((each) => factsOf(each, each?.in ? `${at} ${each.name}` : at));
  return Object.entries(value).flatMap(([key, each]) => (isProse(key, each) ? [] : factsOf(each, `${at} ${key}`)));
}

function usageOf(command: Command, parent: string): string[] {
  const name = `${parent} ${command.name()}`;
  return [
    name,
    ...command.aliases().map((alias) => `${parent} ${alias}`),
    ...command.registeredArguments.map((argument, at) => `${name} argument ${at}${argument.variadic ? "…" : ""}`),
    ...command.options.flatMap(({ short, long }) => [short, long].filter(Boolean).map((flag) => `${name} ${flag}`)),
    ...command.commands.flatMap((each) => usageOf(each, name)),
  ];
}

const isPage = (route: string) => /^GET \/(?!v1\/)/.test(route);

/** A page is declared beside its JSX, which a test cannot import, so the server is asked. */
async function pageRoles(server: Server): Promise<string[]> {
  const pages = new Set(
    recorded()
      .flatMap((fact) => /^role .* (GET .*)/.exec(fact)?.[1] ?? [])
      .filter(isPage),
  );
  const facts: string[] = [];
  for (const role of Role.options) {
    const { token } = await server.ok("POST", "/v1/tokens", { name: `a-${role}`, role });
    for (const route of pages) {
      const url = `${server.url}${route.slice(4).replace(/\{\w+\}/, "2026-01")}`;
      const reply = await fetch(url, { headers: { authorization: `Bearer ${token}` }, redirect: "manual" });
      const isMissing = (await reply.text()).includes("There is nothing at");
      if (!isMissing) facts.push(`role ${role} ${reply.status === 403 ? "may not" : "may"} ${route}`);
    }
  }
  return facts;
}

export async function interfaceOf(server: Server): Promise<Set<string>> {
  const files = globSync("src/shared/**/operations{.ts,/*.ts}");
  const declared = await Promise.all(files.map(async (file) => Object.values<Json>(await import(`../../${file}`))));
  const roles = declared
    .flat()
    .filter((each) => each.route)
    .flatMap((operation) =>
      Role.options.map((role) => `role ${role} ${allows(operation, role) ? "may" : "may not"} ${operation.route}`),
    );
  const commands = (await loadCommands()).flatMap((command) => usageOf(command, "mazda"));
  return new Set([
    ...factsOf(await server.get("/openapi.json"), "openapi"),
    ...commands,
    ...roles,
    ...(await pageRoles(server)),
  ]);
}
