import { PDFDocument, PDFName, StandardFonts } from "pdf-lib";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { htmlLines } from "../../../src/shared/documents/extract/html/html.ts";
import { extractPdf } from "../../../src/shared/documents/extract/pdf/pdf.ts";

const SHOWN = ["Elm Cafe", "Total 4.50"];
const TEXT = "Total 99.00";

describe("a web page", () => {
  const read = (body, css = "") =>
    htmlLines(`<html><head><style>${css}</style></head><body><p>Elm Cafe</p>${body}<p>Total 4.50</p></body></html>`);

  test.each([
    ["a head that is never closed", "<html><head><title>Mail</title><p>Elm Cafe</p><p>Total 4.50</p>"],
    ["a font tag in a cell of no size", '<div style="font-size:0"><font size="2">Elm Cafe<br>Total 4.50</font></div>'],
    ["a dark scheme", '<html style="color-scheme:dark"><body style="color:#fff">Elm Cafe<br>Total 4.50</body></html>'],
  ])("with %s keeps its text", (_, html) => {
    expect(htmlLines(html)).toEqual(SHOWN);
  });

  test.each([
    "display : NONE !important",
    "visibility:hidden",
    "opacity:0.01",
    "font-size:0",
    "font:1px/1 serif",
    "height:0;overflow:hidden",
    "position:absolute;left:-9999px",
    "text-indent:-100em",
    "position:absolute;clip:rect(0,0,0,0)",
    "clip-path:inset(50%)",
    "transform:scale(0)",
    "color:#FFF",
    "color:transparent",
    "color:rgb(1,2,128);background:navy",
    "text-decoration:line-through",
  ])("hides text with %s, inline or by a class", (style) => {
    expect(read(`<div style="${style}"><b>${TEXT}</b></div>`)).toEqual(SHOWN);
    expect(read(`<div class="a b"><b>${TEXT}</b></div>`, `body > .b{${style}}`)).toEqual(SHOWN);
  });

  test.each([
    ["an attribute", `<p hidden>${TEXT}</p>`, ""],
    [
      "old colour attributes",
      `<table bgcolor="000000"><tr><td><font color="black">${TEXT}</font></td></tr></table>`,
      "",
    ],
    ["a closed dialog", `<dialog>${TEXT}</dialog>`, ""],
    ["closed details", `<details>${TEXT}</details>`, ""],
    ["the more specific rule", `<p id="x" class="y">${TEXT}</p>`, "#x{display:none} p.y{display:block}"],
    ["an important rule", `<p class="y" style="display:block">${TEXT}</p>`, ".y{display:none!important}"],
    ["a rule for wide screens", `<p class="y">${TEXT}</p>`, "@media screen and (min-width: 600px){.y{display:none}}"],
    [
      "a rule after a damaged one",
      `<p class="y">${TEXT}</p>`,
      "p{color:;;:} a:unknown{color:red} /* c */ .y{display:none",
    ],
  ])("hides text by %s", (_, body, css) => expect(read(body, css)).toEqual(SHOWN));

  test.each([
    ["white on dark", `<div class="y"><h1>${TEXT}</h1></div>`, ".y{background:#123} h1{color:white}"],
    ["white on a picture", `<div style="background:url(a.png);color:#fff">${TEXT}</div>`, ""],
    ["white on a variable's colour", `<div style="background:var(--brand);color:#fff">${TEXT}</div>`, ""],
    [
      "white on what a linked sheet may colour",
      `<link rel="stylesheet" href="a.css"><p class="y" style="color:#fff">${TEXT}</p>`,
      "",
    ],
    ["pale small print", `<p style="color:#ccc;font-size:7px;opacity:0.5">${TEXT}</p>`, ""],
    [
      "its own size inside a box of size zero",
      `<div style="font-size:0"><p style="font-size:14px">${TEXT}</p></div>`,
      "",
    ],
    ["visible inside hidden", `<div style="visibility:hidden">1<p style="visibility:visible">${TEXT}</p></div>`, ""],
    [
      "hidden only in print or on a phone",
      `<p class="y">${TEXT}</p>`,
      "@media print{.y{display:none}} @media (max-width:480px){.y{display:none}}",
    ],
    ["beside a hidden pseudo-element", `<p class="y">${TEXT}</p>`, ".y::after,.y:before,.y:hover{display:none}"],
    ["shown again by a later rule", `<p class="y z">${TEXT}</p>`, ".y{display:none} .z{display:block}"],
  ])("shows text that is %s", (_, body, css) => expect(read(body, css)).toEqual([SHOWN[0], TEXT, SHOWN[1]]));

  test("loses a digit that is hidden inside an amount, and keeps its entities", () => {
    expect(htmlLines('<p>A &amp; B &lt;b&gt; <span style="font-size:0">9</span>4.50</p>')).toEqual(["A & B <b> 4.50"]);
  });

  test("is refused, saying why, when its selectors would take too long", () => {
    const css = `.none ${"div ".repeat(12)}{display:none}`;
    expect(read(`${"<div>".repeat(200)}x`, css)).toSatisfy(
      (read) => Array.isArray(read) || /too many styles/.test(read.reason),
    );
  });
});

describe("a PDF", () => {
  const text = (words, y, before = "") => `q BT /F 12 Tf 50 ${y} Td ${before} (${words}) Tj ET Q`;
  const picture = (alpha) =>
    sharp({
      create: { width: 8, height: 8, channels: alpha < 1 ? 4 : 3, background: { r: 200, g: 200, b: 200, alpha } },
    })
      .png()
      .toBuffer();

  async function extract(content) {
    const pdf = await PDFDocument.create();
    const { context, catalog } = pdf;
    const page = pdf.addPage([300, 300]);
    const layer = context.register(context.obj({ Type: "OCG" }));
    catalog.set(PDFName.of("OCProperties"), context.obj({ OCGs: [layer], D: { OFF: [layer] } }));
    const [opaque, clear] = [await pdf.embedPng(await picture(1)), await pdf.embedPng(await picture(0.2))];
    const resources = {
      Font: { F: (await pdf.embedFont(StandardFonts.Helvetica)).ref },
      Properties: { Off: layer },
      ExtGState: { Clear: { ca: 0 }, Half: { ca: 0.5 }, Multiply: { BM: "Multiply" } },
      XObject: { Opaque: opaque.ref, Clear: clear.ref },
    };
    page.node.set(PDFName.of("Resources"), context.obj(resources));
    page.node.set(PDFName.of("Contents"), context.register(context.stream(content)));
    return extractPdf(await pdf.save());
  }
  const read = async (content) =>
    (await extract(`${text("Elm Cafe", 250)} ${content} ${text("Total 4.50", 150)}`)).text.lines.map(
      (line) => line.text,
    );
  const BOX = "40 195 120 18 re";
  const over = (name) => `q 120 0 0 18 40 195 cm /${name} Do Q`;

  test.each([
    ["drawn in the invisible mode", text(TEXT, 200, "3 Tr")],
    ["white on the paper", text(TEXT, 200, "1 g")],
    ["white in printer's colours", text(TEXT, 200, "0 0 0 0 k")],
    ["black on a black bar", `${BOX} f ${text(TEXT, 200)}`],
    ["white on a white box on a dark one", `${BOX} f q 1 g ${BOX} f Q ${text(TEXT, 200, "1 g")}`],
    ["wholly transparent", text(TEXT, 200, "/Clear gs")],
    ["off the page", text(TEXT, 400)],
    ["clipped away", `q 0 0 10 10 re W n ${text(TEXT, 200)} Q`],
    ["microscopic", text(TEXT, 200, "/F 0.5 Tf")],
    ["scaled down to nothing", `q 0.05 0 0 0.05 50 200 cm ${text(TEXT, 0)} Q`],
    ["under a white box", `${text(TEXT, 200)} q 1 g ${BOX} f Q`],
    ["under a picture", `${text(TEXT, 200)} ${over("Opaque")}`],
    ["on a layer that is off", `/OC /Off BDC ${text(TEXT, 200)} EMC`],
  ])("hides text that is %s", async (_, content) => expect(await read(content)).toEqual(SHOWN));

  test.each([
    ["white on a dark bar", `${BOX} f ${text(TEXT, 200, "1 g")}`],
    ["white on a rounded shape", `30 190 m 170 190 l 190 200 190 210 170 220 c 30 220 l f ${text(TEXT, 200, "1 g")}`],
    ["white on a thick line", `q 20 w 40 204 m 160 204 l S Q ${text(TEXT, 200, "1 g")}`],
    ["white on a picture", `${over("Opaque")} ${text(TEXT, 200, "1 g")}`],
    ["white with an outline", text(TEXT, 200, "1 g 2 Tr")],
    [
      "clear over its own outlines",
      `50 200 m 115 200 l 115 205 110 209 105 209 c 50 209 l f ${text(TEXT, 200, "/Clear gs")}`,
    ],
    ["pale small print", text(TEXT, 200, "0.8 g /F 5 Tf")],
    ["under a highlighter", `${text(TEXT, 200)} q /Multiply gs 1 1 0 rg ${BOX} f Q q /Half gs ${BOX} f Q`],
    ["under a watermark", `${text(TEXT, 200)} ${over("Clear")}`],
    ["inside a frame", `${text(TEXT, 200)} ${BOX} 41 196 118 16 re f*`],
    ["under a box on a layer that is off", `${text(TEXT, 200)} /OC /Off BDC ${BOX} f EMC`],
  ])("shows text that is %s", async (_, content) => expect(await read(content)).toEqual([SHOWN[0], TEXT, SHOWN[1]]));

  test("gives the amount that was typed over a covered one", async () => {
    const retyped = `${text("Tip 9.00", 200)} q 1 g 69 195 40 18 re f Q q BT /F 12 Tf 70 200 Td (1.00) Tj ET Q`;
    expect(await read(retyped)).toEqual([SHOWN[0], "Tip 1.00", SHOWN[1]]);
  });

  test("goes to OCR when all of its text lies under its picture", async () => {
    const lines = Array.from({ length: 20 }, (_, row) => text("Twine and garden tape 4.50", 280 - row * 13));
    expect(await extract(`${lines.join(" ")} q 300 0 0 300 0 0 cm /Opaque Do Q`)).toEqual({ outcome: "needs_ocr" });
  });
});
