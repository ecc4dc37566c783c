import { posix } from "node:path";
import type { ChangedFile } from "../../shared/agents/suzuki/contracts/workshop.ts";
import type { Entry } from "./config.ts";

const TESTS = [
  "**/{test,tests,Test,Tests,spec,specs,__tests__,__mocks__,__snapshots__,testdata,fixtures,e2e,*.Tests}/**",
  "{test,tests}.*",
  "test[_-]*",
  "*[._-]{test,tests,spec,unittest}.*",
  "*{Test,Tests,Spec}.*",
  "*.{feature,bats,snap,golden,t}",
];

const HARNESS = [
  "{conftest,setup,noxfile,sitecustomize,usercustomize,pytest,unittest}.py",
  "{pytest.ini,.pytest.ini,pytest.toml,tox.ini,setup.cfg,pyproject.toml,requirements*.txt,*.pth}",
  "{package.json,package-lock.json,yarn.lock,pnpm-lock.yaml,.npmrc,deno.json,bunfig.toml,tsconfig*.json}",
  "{jest,vitest,vite,playwright,karma,ava,babel,cypress}.{config,conf,setup,workspace}.*",
  "{.mocharc*,.babelrc*,setupTests.*}",
  "{Makefile,makefile,GNUmakefile,*.mk,justfile,CMakeLists.txt,meson.build}",
  "{go.mod,go.work,Cargo.toml,build.rs,pom.xml,*.gradle,*.gradle.kts,gradlew,mvnw,*.csproj,*.sln}",
  "{Gemfile,Rakefile,.rspec,spec_helper.rb,rails_helper.rb,test_helper.*,phpunit.xml*,composer.json,mix.exs}",
  "{.gitattributes,.gitignore,.gitmodules,.gitlab-ci.yml}",
  "{.github,.ci,.circleci,.cargo}/**",
];

/** A wildcard passes over a name that begins with a dot, and `tests/.data` is a test's as much as `tests/data`. */
const undotted = (text: string): string => text.replace(/(^|[/{,])\./g, "$1·");

/** As in .gitignore, a pattern with no slash is for a file's name, and one that ends in a slash is for a folder. */
const matches = (path: string, patterns: string[]): boolean =>
  patterns.some((pattern) => {
    const glob = pattern.replace(/\/$/, "/**").replace(/^\.?\//, "");
    return posix.matchesGlob(undotted(pattern.includes("/") ? path : posix.basename(path)), undotted(glob));
  });

const namedBy = (command: string | null | undefined): string[] =>
  command?.split(/[\s"'=;&|<>()]+/).map((word) => posix.normalize(word)) ?? [];

export function roleIn(entry: Entry): (path: string) => ChangedFile["role"] {
  // The program that reads the document is what a fix is for, even where another command runs it too.
  const readers = namedBy(entry.reprocess_command);
  const others = [entry.setup_command, ...entry.commands].flatMap(namedBy).filter((path) => !readers.includes(path));
  const named = new Set([...namedBy(entry.test_command), ...others]);
  return (path) => {
    if (named.has(path) || matches(path, [...HARNESS, ...entry.harness_patterns])) return "harness";
    return matches(path, [...TESTS, ...entry.test_patterns]) ? "test" : "source";
  };
}
