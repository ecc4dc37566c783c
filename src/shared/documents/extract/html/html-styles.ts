/// <reference path="./css-tree.d.ts" />
import { compile } from "css-select";
import type { CssNode, List } from "css-tree";
import parse from "css-tree/parser";
import { isTraversal, parse as parseSelectors, type Selector } from "css-what";
import { type AnyNode, type Element, isTag } from "domhandler";
import * as domutils from "domutils";

/** Values by property, in lower case. */
export type Style = Map<string, string>;
type Declaration = { property: string; value: string; important: boolean };
type Rule = { matches(element: Element): boolean; declarations: Declaration[]; specificity: number; order: number };

export class TooIntricate extends Error {}

/** A sheet's syntax tree takes some thirty times its length. Embedded fonts and pictures are not counted. */
const MAX_SHEET_LENGTH = 1_000_000;
/** Steps of matching selectors, which can otherwise grow as a power of the page's depth. */
const MAX_STEPS = 20_000_000;
/** Starting the parser, or recovering from a mistake, takes as long as this many steps. */
const PARSER_STEPS = 1_000;
/** The page is read as a laptop's screen shows it. */
const SCREEN_WIDTH = 1280;
const LENGTH_UNITS: Record<string, number> = {
  "": 1,
  px: 1,
  pt: 4 / 3,
  in: 96,
  cm: 37.8,
  mm: 3.78,
  rem: 16,
  vw: 12.8,
  vh: 8,
};
const BEARS_ON_SIGHT =
  /^(?:display|(?:content-)?visibility|opacity|color(?:-scheme)?|background(?:-color|-image|-clip)?|font(?:-size)?|(?:max-|min-)?(?:width|height)|overflow(?:-[xy])?|position|left|right|top|bottom|margin-(?:left|top)|text-(?:indent|shadow|decoration(?:-line)?)|clip(?:-path)?|transform|animation(?:-name)?|-webkit-background-clip)$/;
const UNPARSED = { parseAtrulePrelude: false, parseRulePrelude: false, parseValue: false };

/** A length in pixels, where `em` is the size of the type. NaN for anything else, so that no comparison holds. */
export function pixels(written: string | undefined, em = 16): number {
  const [, number, unit = ""] = /^([+-]?[\d.]{1,12})([a-z]{0,3}|%)$/.exec(written ?? "") ?? [];
  return Number(number) * (unit === "em" ? em : unit === "%" ? SCREEN_WIDTH / 100 : (LENGTH_UNITS[unit] ?? Number.NaN));
}

function isForScreen(media: string): boolean {
  const holds = (term: string): boolean => {
    const [, bound, length] = /^\( ?(min|max)-(?:device-)?width ?: ?(\S+?) ?\)$/.exec(term) ?? [];
    if (!bound) return /^(?:only )?(?:screen|all|)$|^not print$/.test(term);
    return bound === "min" ? SCREEN_WIDTH >= pixels(length) : SCREEN_WIDTH <= pixels(length);
  };
  const queries = media.toLowerCase().replace(/\s+/g, " ").split(",");
  return queries.some((query) => query.trim().split(" and ").every(holds));
}

const childrenOf = (node: CssNode | null): CssNode[] =>
  node && "children" in node ? ((node.children as List<CssNode> | null)?.toArray() ?? []) : [];
const rawOf = (node: CssNode | null): string => (node?.type === "Raw" ? node.value : "");

function declarationsOf(block: CssNode): Declaration[] {
  return childrenOf(block).flatMap((node) => {
    if (node.type !== "Declaration") return [];
    const property = node.property.toLowerCase();
    const value = rawOf(node.value).trim().slice(0, 200).toLowerCase();
    return BEARS_ON_SIGHT.test(property) ? [{ property, value, important: Boolean(node.important) }] : [];
  });
}

function* rulesOf(parent: CssNode | null): Generator<{ selectors: string; declarations: Declaration[] }> {
  for (const node of childrenOf(parent)) {
    if (node.type === "Rule") yield { selectors: rawOf(node.prelude), declarations: declarationsOf(node.block) };
    if (node.type !== "Atrule") continue;
    const name = node.name.toLowerCase();
    if (name === "layer" || (name === "media" && isForScreen(rawOf(node.prelude)))) yield* rulesOf(node.block);
  }
}

function specificityOf(selector: Selector[]): number {
  const weigh = (token: Selector): number => {
    if (token.type === "attribute") return token.name === "id" && token.ignoreCase === "quirks" ? 1e6 : 1e3;
    if (token.type !== "pseudo") return token.type === "tag" ? 1 : 0;
    if (token.name === "where") return 0;
    return Array.isArray(token.data) ? Math.max(0, ...token.data.map(specificityOf)) : 1e3;
  };
  return selector.reduce((sum, token) => sum + weigh(token), 0);
}

/** The class, id or tag that an element must have to match, so that it is tried against few of the rules. */
function keyOf(selector: Selector[]): string {
  const keys = selector.slice(selector.findLastIndex(isTraversal) + 1).flatMap((token) => {
    if (token.type === "tag") return token.name.toLowerCase();
    if (token.type !== "attribute" || token.ignoreCase !== "quirks") return [];
    return `${token.name === "id" ? "#" : "."}${token.value}`;
  });
  return keys.at(-1) ?? "*";
}

/** As a browser does, it passes over a selector that it does not know. */
function unlessInvalid<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Applies a page's `<style>` elements and `style` attributes. A sheet that it links to is never fetched. */
export function cascade(sheets: Element[]): (element: Element) => Style {
  let steps = 0;
  const step = (count = 1): void => {
    steps += count;
    if (steps > MAX_STEPS) throw new TooIntricate();
  };
  const read = (written: string, context: string): CssNode => {
    const css = written.replace(/;base64,[\w+/=]+/g, "");
    step(css.length > MAX_SHEET_LENGTH ? Number.POSITIVE_INFINITY : PARSER_STEPS);
    return parse(css, { ...UNPARSED, context, onParseError: () => step(PARSER_STEPS) });
  };
  const adapter = {
    ...domutils,
    isTag(node: AnyNode): node is Element {
      step();
      return isTag(node);
    },
  };
  const byKey = new Map<string, Rule[]>();
  let order = 0;
  for (const sheet of sheets.filter(({ attribs }) => isForScreen(attribs.media ?? ""))) {
    for (const { selectors, declarations } of rulesOf(read(domutils.textContent(sheet), "stylesheet"))) {
      if (declarations.length === 0) continue;
      for (const selector of unlessInvalid(() => parseSelectors(selectors.trim()))) {
        const key = keyOf(selector);
        // Most of a framework's rules are for classes that the page never uses, and are never compiled.
        let tests: ((element: Element) => boolean)[] | undefined;
        const matches = (element: Element): boolean => {
          tests ??= unlessInvalid(() => [compile<AnyNode, Element>([selector], { adapter, relativeSelector: false })]);
          return tests.some((test) => test(element));
        };
        const rule = { matches, declarations, specificity: specificityOf(selector), order: order++ };
        if (!byKey.get(key)?.push(rule)) byKey.set(key, [rule]);
      }
    }
  }

  // Mail repeats a few style attributes hundreds of times.
  const inline = new Map<string, Declaration[]>([["", []]]);
  return (element) => {
    const { id, class: classes = "", style = "" } = element.attribs;
    const keys = new Set(["*", element.name, `#${id}`, ...classes.split(/\s+/).map((name) => `.${name}`)]);
    const tried = [...keys].flatMap((key) => byKey.get(key) ?? []);
    step(tried.reduce((sum, { declarations }) => sum + declarations.length, 0));
    const rules = tried.filter((rule) => rule.matches(element));
    if (!inline.has(style)) inline.set(style, declarationsOf(read(style, "declarationList")));
    const all = [
      ...rules.sort((a, b) => a.specificity - b.specificity || a.order - b.order).flatMap((rule) => rule.declarations),
      ...(inline.get(style) ?? []),
    ].sort((a, b) => Number(a.important) - Number(b.important));
    const applied: Style = new Map();
    for (const { property, value } of all) {
      // A shorthand resets its parts.
      if (property === "background") for (const part of ["color", "image"]) applied.delete(`background-${part}`);
      if (property === "font") applied.delete("font-size");
      applied.set(property, value);
    }
    return applied;
  };
}
