import { fileURLToPath } from "node:url";
import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import { PDFDocument, StandardFonts } from "pdf-lib";

GlobalFonts.registerFromPath(
  fileURLToPath(new URL("../../node_modules/dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf", import.meta.url)),
  "Till",
);

export const RECEIPT_ROWS = [
  ["Harbour Lane Hardware"],
  ["Date: 03/14/2026"],
  ["Paint brush", "7.25"],
  ["Masking tape", "4.50"],
  ["Subtotal", "11.75"],
  ["Tax", "0.94"],
  ["Total", "12.69"],
  ["Thank you for shopping"],
];

/** A PNG, 600 pixels wide, with a row every 40 pixels from 60 down. */
export function drawReceipt({ rows = RECEIPT_ROWS, paper = "white", ink = "black", shadow = false } = {}) {
  const canvas = createCanvas(600, 80 + rows.length * 40);
  const pen = canvas.getContext("2d");
  pen.fillStyle = paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = ink;
  pen.font = "26px Till";
  rows.forEach(([label = "", amount = ""], row) => {
    pen.fillText(label, 40, 60 + row * 40);
    pen.fillText(amount, 560 - pen.measureText(amount).width, 60 + row * 40);
  });
  if (shadow) {
    const shade = pen.createLinearGradient(0, 0, canvas.width, canvas.height);
    shade.addColorStop(0, "rgba(0,0,0,0)");
    shade.addColorStop(1, "rgba(0,0,0,0.75)");
    pen.fillStyle = shade;
    pen.fillRect(0, 0, canvas.width, canvas.height);
  }
  return canvas.toBuffer("image/png");
}

export type PdfPage = { rows?: string[][]; picture?: Uint8Array; pictureWidth?: number };

/** Letter pages. All the amounts are drawn before the labels, as report writers do, so file order is no guide. */
export async function writePdf(...pages: PdfPage[]) {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const { rows = [], picture, pictureWidth = 600 } of pages) {
    const page = pdf.addPage([612, 792]);
    if (picture) {
      const image = await pdf.embedPng(picture);
      page.drawImage(image, { x: 6, y: 100, ...image.scale(pictureWidth / image.width) });
    }
    for (const column of [1, 0]) {
      rows.forEach((row, index) => {
        page.drawText(row[column] ?? "", { font, size: 12, x: 60 + column * 400, y: 740 - index * 16 + column });
      });
    }
  }
  return pdf.save();
}
