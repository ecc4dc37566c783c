import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadCommands } from "../src/cli/commands/index.ts";
import { GENERATED } from "../src/cli/reference/pages.ts";
import { VARIABLES } from "../src/cli/variables.ts";

const read = (file: string) => readFileSync(file, "utf8");
const PAGES = globSync("**/*.md", { exclude: ["node_modules", "dist"] });
const COMMANDS = await loadCommands();
const SCRIPTS = JSON.parse(read("package.json")).scripts;

const FENCED = /^ *```.*\n([\s\S]*?)^ *```/gm;
const SPAN = /`([^`]+)`/g;
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, first]) => first);

/** As GitHub makes them: a heading that comes again gets -1, -2 and so on. */
function anchorsOf(markdown: string) {
  const slugs = captures(markdown.replace(FENCED, ""), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((each) => each === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function brokenLinks(markdown: string, file: string) {
  const prose = markdown.replace(FENCED, "").replace(SPAN, "");
  return captures(prose, /(?:\]\(|\b(?:src|href)=")([^)"\s]+)/g).filter((link) => {
    if (/^[a-z]+:/.test(link)) return false;
    const [path, anchor] = link.split("#");
    const target = join(dirname(file), decodeURI(path));
    if (!existsSync(target)) return true;
    return anchor !== undefined && !anchorsOf(path ? read(target) : markdown).includes(anchor);
  });
}

/** What is wrong with the words that follow `mazda`. A word in capitals stands for any command. */
function commandFaults(words: string[]) {
  const top = COMMANDS.find((each) => each.name() === words[0]);
  if (!top) return /^([A-Z…]|--help$|--version$)/.test(words[0]) ? [] : [`mazda ${words[0]}`];
  const inner = top.commands.find((each) => each.name() === words[1]);
  if (!inner && top.commands.length > 0 && /^[a-z]/.test(words[1] ?? "")) return [`mazda ${words[0]} ${words[1]}`];
  const flags = ["--help", ...(inner ?? top).options.flatMap(({ long, short }) => [long, short])];
  const given = words.filter((word) => /^--?[a-z]/.test(word)).map((word) => word.replace(/=.*/, ""));
  return given.filter((flag) => !flags.includes(flag)).map((flag) => `mazda ${words[0]} ${flag}`);
}

/** A command starts a line or a span, or follows variables or another command. It ends at a comment or a pipe. */
const TYPED =
  /(?:^|[$&;(:] ?)\s*(?:\w+=\S+ +)*(?:(?:npx )?mazda|npm run (?:-s )?mazda --|node bin\/mazda\.js) ([^\s#|>&;)][^\n#|>&;)]*)/gm;

function unknownNames(markdown: string) {
  const blocks = captures(markdown, FENCED).map((block) => block.replaceAll("\\\n", " "));
  const spans = captures(markdown.replace(FENCED, ""), SPAN).map((span) => span.replace(/\s+/g, " "));
  const code = [...blocks, ...spans].join("\n");
  const commands = captures(code.replace(/ "[^"\n]*"| '[^'\n]*'/g, " TEXT"), TYPED);
  return [
    ...commands.flatMap((line) => commandFaults(line.trim().split(/ +/))),
    ...captures(code, /\bnpm run (?:-s )?([\w:-]+)/g).filter((name) => !(name in SCRIPTS)),
    ...captures(code, /\b(MAZDA_[A-Z_]*[A-Z])(?![\w*])/g).filter((name) => !VARIABLES.some((v) => v.name === name)),
  ];
}

test.each(Object.entries(GENERATED))("%s is what `npm run docs` writes", async (file, make) => {
  expect(read(file)).toBe(await make());
});

test("every link, anchor and picture leads somewhere", () => {
  expect(PAGES).toEqual(expect.arrayContaining(["README.md", "docs/operate/install.md"]));
  expect(PAGES.flatMap((file) => brokenLinks(read(file), file).map((link) => `${file}: ${link}`))).toEqual([]);
});

test("every command, flag, script and variable that a page shows exists", () => {
  const unknown = PAGES.flatMap((file) => unknownNames(read(file)).map((name) => `${file}: ${name}`));
  // The example of what `doctor` says to a slip.
  expect(unknown).toEqual(["docs/operate/install.md: MAZDA_MODEL_ULR"]);
});

test("every page that the code names exists", () => {
  const sources = globSync(["{src,workers,durable-objects,bench,simulation,fuzz}/**/*.{ts,tsx}", "deploy/*"]);
  const named = sources.flatMap((file) => captures(read(file), /(?<![\w/])(docs\/[\w/-]+\.(?:md|png|svg))/g));
  expect(named).toContain("docs/reference/variables.md");
  expect(named.filter((path) => !existsSync(path))).toEqual([]);
});

test("a broken link and a made-up command are caught", () => {
  const links = "# Here\n[a](#here) [b](#there) [c](gone.md) ![d](gone.png) [e](README.md#limits) [f](README.md#gone)";
  expect(brokenLinks(links, "page.md")).toEqual(["#there", "gone.md", "gone.png", "README.md#gone"]);
  const block = '```sh\nX=1 mazda backup "a --b" --wait 3 \\\n  --fast # --slow\nnpm run -s mazda -- fleet sail\n```\n';
  expect(unknownNames(`${block}Run \`mazda\nfrolic\`, \`npm run frolic\` or \`mazda fleet setup --adopt\`.`)).toEqual([
    "mazda backup --fast",
    "mazda fleet sail",
    "mazda frolic",
    "frolic",
  ]);
});
