import render from "dom-serializer";
import { type ChildNode, type Element, isTag, isText, type ParentNode } from "domhandler";
import { getElementsByTagName } from "domutils";
import { parseDocument } from "htmlparser2";
import { BLACK, blendsIn, type Colour, colourOf, MIN_TYPE_SIZE, WHITE } from "../ink.ts";
import { cascade, pixels, type Style } from "./html-styles.ts";

/** What an element hands down to its text, and its children may set again. A colour is undefined where unknown. */
type Look = {
  visible: boolean;
  size: number;
  ink: Colour | undefined;
  backdrop: Colour | undefined;
  outlined: boolean;
};

const FIRST_LOOK: Look = { visible: true, size: 16, ink: BLACK, backdrop: WHITE, outlined: false };
/** No layout nudges a box this many pixels. */
const FAR = 900;
const SCREEN = 4_000;
/** Not `head`: a page may leave it unclosed, and the parser then puts the whole body in it. */
const NEVER_SHOWN =
  /^(?:title|script|style|template|noscript|noembed|noframes|iframe|datalist|svg|select|s|del|strike)$/;
const CLIPPED = /^rect\((?:[01](?:px)?[, ]{0,3}){4}\)$|^inset\((?:[5-9]\d|100)%\)$|^circle\(0(?:px|%)?[ )]/;
const FLATTENED = /\bscale[xy]?\(0(?:\.0+)?[,)]|\btranslate[xy]?\((?:0(?:px)?, ?)?-\d{4}/;

/** Whether the box has no room for its text and cuts off what spills. A table's cell grows to fit instead. */
function isCollapsed({ name }: Element, style: Style): boolean {
  const isNil = (side: string): boolean =>
    !(pixels(style.get(`min-${side}`)) > 1) &&
    [side, `max-${side}`].some((property) => pixels(style.get(property)) <= 1);
  const cuts = ["overflow", "overflow-x", "overflow-y"].some((property) =>
    /hidden|clip|auto|scroll/.test(style.get(property) ?? ""),
  );
  return (
    pixels(style.get("max-height")) === 0 ||
    (cuts && !/^t(?:able|[dhr])$/.test(name) && (isNil("height") || isNil("width")))
  );
}

function isOffScreen(style: Style): boolean {
  const at = (property: string): number => pixels(style.get(property));
  if (["text-indent", "margin-left", "margin-top"].some((property) => at(property) <= -FAR)) return true;
  if (!/absolute|fixed|relative/.test(style.get("position") ?? "")) return false;
  return at("left") <= -FAR || at("top") <= -FAR || at("left") >= SCREEN || Math.abs(at("right")) >= SCREEN;
}

/** Whether the element is hidden with all that is in it. */
function isGone(element: Element, style: Style): boolean {
  const { name, attribs } = element;
  // A page that hides all of itself is waiting for a script to show it.
  if (name === "html" || name === "body") return false;
  const isShut = "hidden" in attribs || (name === "dialog" && !("open" in attribs));
  const opacity = style.get("opacity") ?? "1";
  const alpha = Number.parseFloat(opacity) / (opacity.endsWith("%") ? 100 : 1);
  const fadesIn = style.has("animation") || style.has("animation-name");
  return (
    NEVER_SHOWN.test(name) ||
    (style.get("display") ?? (isShut ? "none" : "")) === "none" ||
    style.get("content-visibility") === "hidden" ||
    (blendsIn({ ...BLACK, a: alpha }, undefined) && !fadesIn) ||
    ["text-decoration", "text-decoration-line"].some((property) => style.get(property)?.includes("line-through")) ||
    ["clip", "clip-path"].some((property) => CLIPPED.test(style.get(property) ?? "")) ||
    FLATTENED.test(style.get("transform") ?? "") ||
    isCollapsed(element, style) ||
    isOffScreen(style)
  );
}

function sizeOf(style: Style, inherited: number): number {
  const written =
    style.get("font-size") ?? /(?:^| )(0|[\d.]{1,12}(?:[a-z]{2,3}|%))(?=[/ ])/.exec(style.get("font") ?? "")?.[1];
  if (written === undefined || written === "inherit") return inherited;
  const size = written.endsWith("%") ? (Number.parseFloat(written) * inherited) / 100 : pixels(written, inherited);
  return Number.isNaN(size) ? FIRST_LOOK.size : size;
}

/** Old attributes may leave out the `#`. */
const attributeColour = (written: string): string =>
  written
    .trim()
    .toLowerCase()
    .replace(/^(?=[\da-f]{6}$)/, "#");

function inkOf({ name, attribs }: Element, style: Style, inherited: Colour | undefined): Colour | undefined {
  const attribute = name === "font" ? attribs.color : name === "body" ? attribs.text : undefined;
  const written =
    style.get("color") ??
    (attribute && attributeColour(attribute)) ??
    (name === "a" && attribs.href ? "blue" : "inherit");
  return /^(?:inherit|currentcolor|unset)$/.test(written) ? inherited : colourOf(written);
}

function backdropOf({ attribs }: Element, style: Style, behind: Colour | undefined): Colour | undefined {
  // A dark scheme makes the page's own ground dark.
  if (/^(?:only )?dark$/.test(style.get("color-scheme") ?? "")) return undefined;
  const picture = style.get("background-image") ?? attribs.background ?? "none";
  if (picture !== "none" || /url\(|gradient\(/.test(style.get("background") ?? "")) return undefined;
  const written =
    style.get("background-color") ?? style.get("background") ?? attributeColour(attribs.bgcolor ?? "none");
  const colour = /^(?:none|inherit|initial|unset|)$/.test(written) ? { ...WHITE, a: 0 } : colourOf(written);
  if (colour?.a !== 0) return colour?.a === 1 ? colour : undefined;
  // A box that is placed freely may lie over a picture.
  return /absolute|fixed/.test(style.get("position") ?? "") ? undefined : behind;
}

function lookOf(element: Element, style: Style, parent: Look, linksStyles: boolean): Look {
  const isRoot = element.name === "html" || element.name === "body";
  const visibility = isRoot ? undefined : style.get("visibility");
  // A sheet that was not fetched may give any class a dark ground or a light ink.
  const mayBeStyled = linksStyles && (isRoot || "class" in element.attribs || "id" in element.attribs);
  return {
    visible:
      visibility === undefined || visibility === "inherit" ? parent.visible : !/hidden|collapse/.test(visibility),
    size: sizeOf(
      style,
      mayBeStyled || (element.name === "font" && element.attribs.size) ? FIRST_LOOK.size : parent.size,
    ),
    ink: inkOf(element, style, mayBeStyled ? undefined : parent.ink),
    backdrop: backdropOf(element, style, mayBeStyled ? undefined : parent.backdrop),
    outlined:
      parent.outlined ||
      (style.get("text-shadow") ?? "none") !== "none" ||
      ["background-clip", "-webkit-background-clip"].some((property) => style.get(property) === "text"),
  };
}

const isLegible = ({ visible, size, ink, backdrop, outlined }: Look): boolean =>
  visible && size >= MIN_TYPE_SIZE && (outlined || !ink || !blendsIn(ink, backdrop));

/** The page without what a browser would not show of it. */
export function withoutHidden(html: string): string {
  const page = parseDocument(html);
  const styleOf = cascade(getElementsByTagName("style", page));
  const linksStyles = getElementsByTagName("link", page).some(({ attribs }) => /stylesheet/i.test(attribs.rel ?? ""));
  const hidden = new Set<ChildNode>();
  const prune = (parent: ParentNode, look: Look): void => {
    const isFolded = isTag(parent) && parent.name === "details" && !("open" in parent.attribs);
    const legible = isLegible(look) && !isFolded;
    for (const child of parent.children) {
      // Spaces stay, or the words on either side would run together.
      if (isText(child) && !legible) child.data = /\s/.test(child.data) ? " " : "";
      if (!isTag(child)) continue;
      const style = styleOf(child);
      if (isGone(child, style) || (isFolded && child.name !== "summary") || (child.name === "img" && !look.visible))
        hidden.add(child);
      else prune(child, lookOf(child, style, look, linksStyles));
    }
  };
  prune(page, FIRST_LOOK);
  // Only now, since a selector such as `:nth-child` counts the hidden elements too.
  for (const parent of new Set([...hidden].map((node) => node.parent))) {
    if (parent) parent.children = parent.children.filter((child) => !hidden.has(child));
  }
  return render(page, { encodeEntities: "utf8" });
}
