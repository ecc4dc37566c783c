import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, VERSION } from "../../src/cli/package.ts";
import { useMazda } from "./mazda.ts";

const { cwd, run, launch } = useMazda({ inProcess: true });

test.each([[], ["--help"], ["help", "status"], ["categorize", "-h"], ["--version"], ["stauts"]].map((args) => [args]))(
  "the build answers %j as the sources do",
  async (args) => expect(await launch(args)).toEqual(await run(args)),
);

test("a checkout runs its sources as they are now, and does so even where it cannot build them", () => {
  for (const part of ["bin", "src", "package.json"]) cpSync(join(ROOT, part), join(cwd, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  const version = () => spawnSync(process.execPath, ["bin/mazda.js", "--version"], { cwd, encoding: "utf8" });
  expect(version()).toMatchObject({ stdout: `${VERSION}\n`, stderr: "" });
  expect(existsSync(join(cwd, "dist/cli/main.js"))).toBe(true);

  const program = join(cwd, "src/cli/program.ts");
  writeFileSync(program, readFileSync(program, "utf8").replace(".version(VERSION)", '.version("newer")'));
  expect(version()).toMatchObject({ stdout: "newer\n", stderr: "" });

  rmSync(join(cwd, "dist"), { recursive: true });
  writeFileSync(join(cwd, "dist"), "Nothing can be written under a file.");
  expect(version()).toMatchObject({ stdout: "newer\n", stderr: "" });
});
