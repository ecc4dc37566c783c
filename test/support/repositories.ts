import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** The planted bug: it takes the third column for the amount, which is so only when there is a memo column. */
const SOURCE = `BEGIN { FS = "," }
NR == 1 { column = 3; next }
$column == "" { print "KeyError: no amount on line " NR; failed = 1; exit 1 }
{ total += $column }
END { if (!failed) print total }
`;

const check = (statement: string, total: number) =>
  `total=$(printf '${statement}' | awk -f src/total.awk)\n[ "$total" = ${total} ] || { echo "FAIL $0: $total"; exit 1; }\n`;

export const FILES = {
  "src/total.awk": SOURCE,
  "tests/no_memo.sh": check("date,cents\\n2026-01-05,1200\\n2026-01-06,34\\n", 1234),
  "tests/memo.sh": check("date,memo,cents\\n2026-01-05,tea,500\\n", 500),
  "run-tests.sh": `[ $# -gt 0 ] || set -- tests/*.sh
status=0
for test in "$@"; do sh "$test" && echo "ok $test" || status=1; done
exit $status
`,
  "reprocess.sh": 'awk -f src/total.awk "$1"\n',
  "documents/statement.csv": "date,cents\n2026-02-01,700\n",
};

export const BUG = {
  description: "The importer stops with a KeyError on a statement with no memo column.",
  source: "src/total.awk",
  failing_test: "tests/no_memo.sh",
  other_test: "tests/memo.sh",
  test_command: "sh run-tests.sh",
  failing_command: "sh run-tests.sh tests/no_memo.sh",
  passing_command: "sh run-tests.sh tests/memo.sh",
  document_path: "documents/statement.csv",
};

/** Inputs of `edit_file`. The careless one passes the failing test and breaks the other. */
export const FIX = { path: BUG.source, find: "column = 3", replace: "column = NF" };
export const CARELESS_FIX = { path: BUG.source, find: "column = 3", replace: "column = 2" };

export const git = (cwd: string, ...args: string[]): string =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@localhost", ...args], {
    cwd,
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" },
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

export interface Planted {
  /** Added to `FILES`, or in their place. Null leaves one out. */
  files?: Record<string, string | null>;
  /** More keys for its entry in the configuration. */
  entry?: Record<string, unknown>;
}

export const HAS_BUBBLEWRAP =
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;
/** The tests write every script that they run, so they can do without a sandbox where there is none. */
const UNLESS_CONFINED = HAS_BUBBLEWRAP ? {} : { bubblewrap: "never" };

function plant(path: string, { files, entry }: Planted) {
  const write = (changed: Record<string, string | null>) => {
    for (const [name, content] of Object.entries(changed)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      if (content === null) rmSync(join(path, name), { force: true });
      else writeFileSync(join(path, name), content);
    }
  };
  const commit = (changed: Record<string, string | null>, message = "Change the importer") => {
    write(changed);
    git(path, "add", "--all");
    git(path, "commit", "--quiet", "--message", message);
    return git(path, "rev-parse", "HEAD");
  };
  mkdirSync(path);
  git(path, "init", "--quiet", "--initial-branch=main", "--template=");
  return {
    path,
    head: commit({ ...FILES, ...files }, "Add the importer"),
    document: join(path, BUG.document_path),
    entry: { path, test_command: BUG.test_command, reprocess_command: "sh reprocess.sh {document}", ...entry },
    /** Git in the live checkout. */
    git: (...args: string[]) => git(path, ...args),
    write,
    commit,
  };
}

/** Live checkouts, by name, each with the planted bug. `variables` configure an executor for all of them. */
export function makeRepositories<Name extends string>(planted: Record<Name, Planted>, settings: object = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mazda-repositories-")));
  const made = Object.entries<Planted>(planted).map(([name, one]) => [name, plant(join(folder, name), one)] as const);
  const file = join(folder, "repositories.json");
  writeFileSync(
    file,
    JSON.stringify({ repositories: made.map(([, { entry }]) => entry), ...UNLESS_CONFINED, ...settings }),
  );
  return {
    folder,
    variables: { MAZDA_REPOSITORIES: file },
    repositories: Object.fromEntries(made) as Record<Name, ReturnType<typeof plant>>,
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/** One such checkout. `settings` are the configuration's top-level keys, such as `bubblewrap: "never"`. */
export function makeRepository(planted: Planted = {}, settings: object = {}) {
  const { repositories, ...rest } = makeRepositories({ books: planted }, settings);
  return { ...repositories.books, ...rest };
}
