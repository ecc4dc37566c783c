/**
 * A bill's labels in German, French, Spanish, Italian, Portuguese, Dutch, the Nordic languages, Polish, Japanese, Korean
 * and Chinese, and rarer English ones, under the English words that the reader knows. Accents are left off. No entry
 * may be an English word with another sense.
 */
const GLOSSARY: Record<string, string> = {
  total: `summe, gesamt, gesamtbetrag, gesamtpreis, gesamtbeitrag, totale, totaal, totaalbedrag, totalt, summa, i alt,
    razem, suma, importe total, importo totale, valor total, montant total, 合計, 合计, 합계, 합계금액, お買上計, 總計`,
  "grand total": `gesamtsumme, endsumme, endbetrag, bruttosumme, bruttobetrag, gesamtbrutto, summe brutto, total ttc,
    montant ttc, montant total ttc, total general, total geral, totale complessivo, totale documento, eindtotaal,
    総合計, 税込合計, 총액, 총합계, 总计, 价税合计`,
  "invoice total": `rechnungsbetrag, rechnungssumme, rechnungsbeitrag, rechnungsendbetrag, factuurbedrag, factuurtotaal,
    fakturabelopp, ご請求金額, 請求金額, ご請求額, 청구금액`,
  "order total": "gesamtbestellwert, bestellsumme, bestellwert, 注文合計",
  "amount due": `zahlbetrag, zu zahlen, zu zahlender betrag, zahlungsbetrag, falliger betrag, net a payer, a payer,
    reste a payer, montant du, solde du, a pagar, importe adeudado, da pagare, netto a pagare, importo dovuto, te betalen, att betala,
    at betale, do zaplaty, 결제금액, 받을금액, 应付金额`,
  subtotal: `zwischensumme, nettosumme, nettobetrag, summe netto, gesamt netto, gesamtbetrag netto, warenwert,
    positionssumme, sous total, total ht, montant ht, montant total ht, base imponible, imponibile, totale imponibile,
    subtotale, totale parziale, subtotaal, delsumma, total net, net invoice, 小計, 小计, 소계, 공급가액, 과세물품가액`,
  tax: `mwst, ust, umsatzsteuer, mehrwertsteuer, steuer, steuerbetrag, versicherungsteuer, versicherungssteuer, tva,
    iva, impuesto, impuestos, imposta, imposte, imposto, impostos, btw, tps, tvq, 消費税, 消費税等, 外税, 부가세,
    부가가치세, 税额`,
  "tax included": "内税, 内消費税, 内消費税等",
  excl: "ohne, exkl, hors, esclusa, exclusief",
  incl: "inkl, inklusive, enthalten, enthaltene, incluido, inclusa, incluse, inclusief",
  shipping: `versand, versandkosten, frais de port, frais de livraison, envio, gastos de envio, spedizione,
    spese di spedizione, frete, verzendkosten, frakt, 送料, 配送料, 배송비`,
  "other fees": "zuschlage, gesamtbetrag der zuschlage",
  "carried forward": "ubertrag, a reporter",
  discount: `rabatt, nachlass, abschlag, abschlage, gutschein eingelost, aktionsgutschein, remise, descuento, sconto,
    desconto, korting, 値引, 値引き, 割引, 할인, 할인금액`,
  "gift card": `geschenkgutschein, geschenkgutscheine, geschenkkarte, carte cadeau, cheque cadeau, cheque regalo,
    tarjeta regalo, buono regalo, cadeaubon, ギフト券, 상품권`,
  tip: "trinkgeld, pourboire, propina, mancia, gorjeta",
  cash: "barzahlung, gegeben, especes, efectivo, contanti, contante, dinheiro, お預り, お預かり, 現金, 현금, 받은금액",
  card: "kreditkarte, kreditkarten, tarjeta, cartao, クレジット, 신용카드, 카드, 카드결제",
  change: "ruckgeld, wechselgeld, troco, wisselgeld, お釣り, お釣, おつり, 釣銭, 거스름돈",
  paid: `bezahlt, anzahlung, anzahlungen, zahlungseingang, virement, paye, deja paye, acompte verse, pagado, pagato, betaald`,
  "previous balance": `vorheriger saldo, alter saldo, saldovortrag, offener betrag aus vormonat, solde precedent, solde anterieur, ancien solde,
    saldo anterior, saldo precedente, vorig saldo`,
  invoice: "rechnung, facture, factura, fattura, fatura, factuur, faktura",
  "credit note": `gutschrift, rechnungskorrektur, stornorechnung, avoir, facture d avoir, note de credit,
    nota de credito, nota di credito, creditnota, creditfactuur, kreditnota, kreditfaktura, adjustment note`,
  order: "bestellung, commande, pedido, ordine, bestelling",
  "for this": "fur diese, pour cette",
  date: "datum, fecha, dato, 日付, 일시, 날짜, 日期",
  "invoice date": `rechnungsdatum, belegdatum, ausstellungsdatum, date de facture, date de la facture, date facture,
    date de facturation, date d emission, fecha de factura, fecha de la factura, fecha factura, fecha de emision,
    fecha de expedicion, data fattura, data della fattura, data documento, data di emissione, data da fatura,
    data de emissao, data da emissao, factuurdatum, fakturadatum, fakturadato, data wystawienia, tax point, tax date, statement date,
    date of statement, date of bill, date billed, date issued, date prepared, notice date, summary as of, statement as of, 発行日, 請求日, 开票日期`,
  "order date": `bestelldatum, auftragsdatum, date de commande, date de la commande, fecha del pedido, fecha de pedido,
    data dell ordine, data ordine, data do pedido, besteldatum, orderdatum, placed on, date ordered, 注文日, 거래일시`,
  "due date": `fallig, falligkeit, falligkeitsdatum, zahlbar, zahlungsziel, echeance, date d echeance, date limite,
    vencimiento, fecha de vencimiento, scadenza, data di scadenza, vencimento, data de vencimento, vervaldatum, vervaldag, preleve le,
    forfallodatum, forfaldsdato, termin platnosci, automatic payment, autopay, auto pay, 支払期限, お支払期限`,
  "service date": `leistungsdatum, date de prestation, fecha de servicio, date of service, date of supply,
    taxable event date`,
  "delivery date": `lieferdatum, lieferscheindatum, date de livraison, fecha de entrega, data di consegna,
    data de entrega, leverdatum, leveringsdatum`,
  shipped: "versandt, zugestellt, geliefert, expedie, enviado, entregado, spedito, consegnato, verzonden, dispatched",
  period: "zeitraum, leistungszeitraum, abrechnungszeitraum, periode, periodo",
  until: "bis, jusqu au, hasta el",
};

const ENGLISH = new Map(
  Object.entries(GLOSSARY).flatMap(([english, phrases]) =>
    phrases.split(",").map((phrase) => [fold(phrase).replace(/\s/g, ""), english]),
  ),
);
const LONGEST_PHRASE = 4;
/** Japanese and Chinese leave no space between words, and German joins any word to "Rechnung". */
const UNSPACED = new RegExp(
  [...ENGLISH.keys()]
    .filter((phrase) => /\p{Script=Han}/u.test(phrase))
    .sort((left, right) => right.length - left.length)
    .join("|"),
  "g",
);
const COMPOUND = /(?<![a-z])(?!storno)[a-z]{1,20}(?=rechnung\b)/g;

function fold(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ł", "l")
    .normalize();
}

/** A label with the glossary's phrases in English, the longest first. One that holds none of them is unchanged. */
export function inEnglish(label: string): string {
  const words =
    fold(label)
      .replace(COMPOUND, "")
      .replace(UNSPACED, " $& ")
      .match(/\p{L}+/gu) ?? [];
  const said: string[] = [];
  let translated = false;
  for (let at = 0; at < words.length; ) {
    let [phrase, english, length] = ["", words[at] ?? "", 1];
    for (const [index, word] of words.slice(at, at + LONGEST_PHRASE).entries()) {
      phrase += word;
      const known = ENGLISH.get(phrase);
      if (known) [english, length, translated] = [known, index + 1, true];
    }
    said.push(english);
    at += length;
  }
  return translated ? said.join(" ") : label;
}
