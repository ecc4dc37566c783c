export const PAGES = [
  `<!doctype html><html><head><title>Receipt</title><style>p { color: red }</style></head><body>
<img src="logo.png" alt="Elm Depot logo"><div style="display:none">Preview</div>
<style>@media (min-width:40em){div>.a:not(#b){color:#fff;font:1px/1 serif!important}}</style><div><p class="a">9.99</p></div>
<table>
<tr><td>Paper &amp; tape<br>Item 12</td><td>$12<sup>50</sup></td></tr>
<tr><th>Total</th><td>$12.50</td></tr>
</table>
<ul><li>Paid 18 March 2025</li></ul><pre>  Thank you  </pre>
</body></html>`,
];

const HEADERS = `Authentication-Results: mx.example.org; dmarc=pass header.from=example.org; spf=pass (sender ok)
From: "Elm Depot" <billing@example.org>
To: books@example.org
Subject: Fwd: =?utf-8?Q?Your_receipt?=
Date: Tue, 18 Mar 2025 10:42:00 -0500
Message-ID: <a1@example.org>
References: <a0@example.org> <a@example.org>
MIME-Version: 1.0`;

export const MESSAGES = [
  `${HEADERS}

What did we spend in March? Total $12.50

Thanks,
Treasurer
-- 
Sent from my phone
On Mon, 17 Mar 2025 at 09:00, Books <books@example.org> wrote:
> Earlier text
---------- Forwarded message ---------
From: Elm Depot
Sent: Monday
`,
  `${HEADERS}
Content-Type: multipart/mixed; boundary="b"

--b
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<div><blockquote>Caf=E9</blockquote><table><tr><td>Total</td><td>12.50</td></tr></table></div>
--b
Content-Type: text/csv; name="march.csv"
Content-Disposition: attachment; filename="march.csv"
Content-Transfer-Encoding: base64

VG90YWwgMTIuNTA=
--b--
`,
];

/** It has no cross-reference table, so that a change of length does not spoil it: PDF.js builds one. */
export const PDFS = [
  `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 300 400] /Rotate 0 /Contents 4 0 R
/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
4 0 obj << /Length 0 >> stream
BT /F 12 Tf 1 0 0 1 20 380 Tm (Elm Depot) Tj ET
BT /F 10 Tf 20 360 Td (Paper) Tj 200 0 Td (12.50) Tj ET
BT /F 10 Tf 20 340 Td [(Tot) -20 (al)] TJ 200 0 Td (12.50) Tj ET
endstream endobj
trailer << /Root 1 0 R >>
%%EOF`,
];

const cell = (place: string, text: string): string => `<c r="${place}" t="inlineStr"><is><t>${text}</t></is></c>`;

export const SHEETS = [
  `<worksheet><dimension ref="A1:C3"/><sheetData>
<row r="1">${cell("A1", "Date")}${cell("B1", "Payee")}${cell("C1", "Amount")}</row>
<row r="2"><c r="A2" s="1"><v>45734</v></c>${cell("B2", "Elm Depot")}<c r="C2"><v>-12.5</v></c></row>
<row r="3"><c r="A3" s="1"><v>45735.5</v></c><c r="B3" t="b"><v>1</v></c><c r="C3"><f>C2</f><v>100</v></c></row>
</sheetData></worksheet>`,
];

const RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** The parts of a workbook around its one sheet. */
export const WORKBOOK = {
  "[Content_Types].xml":
    '<Types><Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>',
  "xl/workbook.xml": '<workbook><sheets><sheet name="Rows" sheetId="1" r:id="a"/></sheets></workbook>',
  "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="${RELATION}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="b" Type="${RELATION}/styles" Target="styles.xml"/></Relationships>`,
  "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
};

export const WORD_BODIES = [
  `<w:document><w:body>
<w:p><w:r><w:t>Spending policy</w:t><w:tab/><w:t>Over $500 needs two signatures &amp; a receipt.</w:t></w:r></w:p>
</w:body></w:document>`,
];

export const CASE_FILES = [
  "question;customer name;Expected Output;identity;slice\nWhen?;Orla;soon;a;b\nWhere?;;here;c;d\n",
  'Cases\nid,input,expected,critical\n1,"Is it, then?",yes,x\n2,Two,no,\n',
  '```json\n{"cases": [\n{"id": "1", "input": {"text": "One"}, "expected": "yes", "slice": "a"},\n{"question": "Two", "answer": 2}]}\n```',
  '# Cases\n{"input": "One", "label": "yes", "critical": true}\n{"input": "Two", "label": ["no"]}\n',
];

export const LABEL_FILES = [
  '{"id": 1, "text": "Elm Depot\\nTotal 12.50", "company": "Elm Depot", "date_iso": "2025-03-18", "total_cents": 1250}\n{"id": "b", "text": "Hall", "date": "2025-03-20"}\n',
];

export const BACKUP_ROWS = [
  '[[1, "Elm Depot", null, {"real": "1.5"}],\n[{"integer": "9007199254740993"}, {"blob": "AAE="}, "", {"real": "9e999"}]]',
];
