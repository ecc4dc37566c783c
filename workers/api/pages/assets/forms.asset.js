// A form with `data-call="METHOD url"` is sent to the API as JSON, so the pages have no second way to change anything.

import { parseAmount } from "../../../../src/shared/core/money.ts";
import { refusalForPage } from "../../../../src/shared/core/plain.ts";

/** @typedef {{ text: string, undo?: string, offer?: { label: string, calls: string[] } }} Toast */
/** @typedef {import("../../../../src/shared/books/contracts/lessons.ts").Learned["lessons"]} Lessons */

/** @type {(text: string) => number} */
function toCents(text) {
  const cents = parseAmount(text, "typed");
  if (cents === null) throw new Error(`"${text}" is not an amount. Type it as 12.50 or 1,250.00.`);
  return cents;
}

/** @type {Record<string, (text: string) => unknown>} */
const READERS = {
  cents: toCents,
  centsOut: (text) => -toCents(text),
  number: Number,
  percent: (text) => Number(text) / 100,
  json: JSON.parse,
  each: (text) => [text],
  numbers: (text) => text.split(/[\s,]+/).map(Number),
};

/** `a.0.b` names a place in nested objects and lists. @type {(into: object, name: string, value: unknown) => void} */
function put(into, name, value) {
  const [key = "", next, ...rest] = name.split(".");
  const known = Reflect.get(into, key);
  if (next === undefined) return void Reflect.set(into, key, Array.isArray(known) ? known.concat(value) : value);
  if (!known) Reflect.set(into, key, /^\d+$/.test(next) ? [] : {});
  put(Reflect.get(into, key), [next, ...rest].join("."), value);
}

/** @param {Element} element */
const isControl = (element) =>
  element instanceof HTMLInputElement ||
  element instanceof HTMLSelectElement ||
  element instanceof HTMLTextAreaElement ||
  element instanceof HTMLButtonElement;

/** An empty control is left out, unless it says `data-empty`. @type {(form: HTMLFormElement, button: Element | null) => string} */
function bodyOf(form, button) {
  const body = {};
  for (const control of [...form.elements].filter(isControl)) {
    const { name, value, type, dataset } = control;
    const unticked = (type === "checkbox" || type === "radio") && !control.matches(":checked");
    if (!name || unticked || (type === "submit" && control !== button)) continue;
    if (dataset.was === value) continue;
    if (value.trim() !== "") put(body, name, (READERS[dataset.as ?? ""] ?? String)(value));
    else if (dataset.empty) put(body, name, JSON.parse(dataset.empty));
  }
  // A row that was left blank leaves a hole in its list.
  return JSON.stringify(body, (_, value) => (Array.isArray(value) ? value.flat() : value));
}

/** Marks the control that a refusal is about, and gives its label. @type {(form: HTMLFormElement, field: string) => string | undefined} */
function blame(form, field) {
  const control = [...form.elements].filter(isControl).find(({ name, type }) => name === field && type !== "hidden");
  if (!control) return undefined;
  if (!form.querySelector("[aria-invalid]")) control.focus();
  control.ariaInvalid = "true";
  return control.labels?.[0]?.querySelector("span")?.textContent ?? control.ariaLabel ?? undefined;
}

/** @type {(call: string, body: BodyInit, headers?: HeadersInit, form?: HTMLFormElement) => Promise<{ status: number, reply: Record<string, unknown> }>} */
export async function request(call, body, headers, form) {
  const [method, url = ""] = call.split(" ");
  const response = await fetch(url, { method, headers, body: method === "DELETE" ? undefined : body }).catch(() => {
    throw new Error("The server did not answer. It is safe to try again: nothing is done twice.");
  });
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return { status: response.status, reply };
  const refused = { detail: `The server answered ${response.status}.`, ...reply };
  const typed = [...document.querySelectorAll("input")].map(({ type, value }) => (type === "hidden" ? "" : value));
  throw new Error(
    refusalForPage(refused, (field) => form && blame(form, field), [document.body.textContent, ...typed].join(" ")),
    { cause: response.status },
  );
}

/** @type {(...call: Parameters<typeof request>) => Promise<Record<string, unknown>>} */
const send = async (...call) => (await request(...call)).reply;

/** A call keeps its key until it has succeeded, so a second press after a lost reply repeats the first. @type {Map<string, string>} */
const keys = new Map();

/** Shown after the next page has loaded. @type {(toast: Toast) => void} */
const leaveToast = (toast) => sessionStorage.setItem("toast", JSON.stringify(toast));

const signOuts = new BroadcastChannel("sign-out");
signOuts.addEventListener("message", () => location.replace("/sign-in"));

/** The other tabs leave their pages too. @type {(call: string, field: string) => Promise<boolean>} */
async function signOut(call, field) {
  const reply = await send(call, "{}").catch((thrown) => {
    // The session has ended already, and the page must go all the same.
    if (thrown.cause === 401) return { [field]: "/sign-in" };
    throw thrown;
  });
  signOuts.postMessage(null);
  location.assign(String(reply[field]));
  return true;
}

/**
 * Puts a reply's fields where an address names them in braces. There is no address if one is null, as when nothing had
 * to change and so nothing can be undone.
 * @type {(address: string | undefined, reply: Record<string, unknown>) => string | undefined}
 */
function filled(address, reply) {
  const names = /(?<=\{)\w+(?=\})/g;
  if (address?.match(names)?.some((name) => !reply[name])) return undefined;
  return address?.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(reply[name])));
}

/** Says what a change taught, and offers it for the earlier ones. @type {(done: string, apply: string | undefined, lessons: Lessons) => Toast} */
function withLessons(done, apply, lessons) {
  const [first] = lessons;
  if (!first) return { text: done };
  const sum = (/** @type {"changed" | "would_change"} */ field) => lessons.reduce((all, each) => all + each[field], 0);
  const text = [
    done,
    `${first.outcome === "exception" ? "It is taken as an exception to" : "From now on"}: ${first.says}`,
    lessons.length > 1 ? `And ${lessons.length - 1} more in Lessons.` : "",
    sum("changed") > 0 ? `${sum("changed")} earlier followed.` : "",
  ].join(" ");
  const calls = lessons.flatMap((lesson) => (lesson.would_change > 0 && filled(apply, lesson)) || []);
  return { text, ...(calls.length > 0 && { offer: { label: `Change ${sum("would_change")} earlier too`, calls } }) };
}

/** True when the page is being left. @type {(form: HTMLFormElement, button: HTMLElement | null) => Promise<boolean>} */
async function submit(form, button) {
  const { call = "", next, done, reveal, sure, signsOut } = { ...form.dataset, ...button?.dataset };
  if (sure && !confirm(sure)) return false;
  if (signsOut) return signOut(call, signsOut);
  const body = bodyOf(form, button);
  // A DELETE has no body, so its fields go in the query.
  const query = call.startsWith("DELETE")
    ? `${call.includes("?") ? "&" : "?"}${new URLSearchParams(JSON.parse(body))}`
    : "";
  const key = keys.get(call) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  keys.set(call, key);
  const file = [...form.querySelectorAll("input")].find(({ type }) => type === "file")?.files?.[0];
  const reply = await send(call + query, file ?? body, { "idempotency-key": key }, form);
  keys.delete(call);
  if (reveal) {
    document.getElementById(reveal)?.replaceChildren(String(reply[reveal]));
    document.getElementById(`${reveal}-name`)?.replaceChildren(String(reply.name));
    form.reset();
    dispatchEvent(new Event("changed"));
    return false;
  }
  const lessons = Array.isArray(reply.lessons) ? reply.lessons : [];
  if (done) leaveToast({ ...withLessons(done, form.dataset.apply, lessons), undo: filled(form.dataset.undo, reply) });
  const address = filled(next, reply);
  if (address) location.assign(address);
  else location.reload();
  return true;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.call) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const error = form.querySelector("[data-error]");
  error?.replaceChildren();
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  form.ariaBusy = "true";
  const leaving = await submit(form, event.submitter).catch((thrown) => error?.replaceChildren(thrown.message));
  // It stays busy until the next page is there, or a second click would add the same expense again.
  if (!leaving) form.ariaBusy = null;
});

/** @type {(cents: number) => string} */
const shownCents = (cents) => (cents / 100).toLocaleString("en-US", { minimumFractionDigits: 2 });

/** @type {(input: HTMLInputElement) => number} */
function centsIn({ dataset, checked, value }) {
  if (dataset.cents) return checked ? Number(dataset.cents) : 0;
  return dataset.as?.startsWith("cents") && value.trim() !== "" ? Number(READERS[dataset.as]?.(value)) : 0;
}

/** Says how far a form's amounts are from the `data-total` of its output. @type {(form: HTMLFormElement) => void} */
function showSum(form) {
  const output = form.querySelector("output[data-total]");
  if (!(output instanceof HTMLOutputElement)) return;
  form.querySelector("[data-error]")?.replaceChildren();
  const signed = Number(output.dataset.total);
  try {
    const sum = [...form.querySelectorAll("input")].reduce((all, input) => all + centsIn(input), 0);
    const [given, total] = [sum * Math.sign(signed) + 0, Math.abs(signed)];
    const gap = `${shownCents(Math.abs(total - given))} ${given < total ? "to go" : "too much"}`;
    output.value = `${shownCents(given)} of ${shownCents(total)}: ${given === total ? "it adds up" : gap}.`;
    output.className = `note ${given === total ? "good" : "doubt"}`;
  } catch (thrown) {
    Object.assign(output, { value: Object(thrown).message, className: "note doubt" });
  }
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.form) showSum(target.form);
});

// A browser may keep a page for Back in spite of no-store. It would show the books as they were, and after Sign out too.
addEventListener("pagehide", ({ persisted }) => persisted && document.body.replaceChildren());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** @type {Toast | null} */
const toast = JSON.parse(sessionStorage.getItem("toast") ?? "null");
sessionStorage.removeItem("toast");

/** @type {(label: string, calls: string[], done: string) => HTMLButtonElement} */
function toastButton(label, calls, done) {
  const button = Object.assign(document.createElement("button"), { textContent: label, className: "quiet" });
  button.addEventListener("click", async () => {
    leaveToast({
      text: await Promise.all(calls.map((call) => send(call, "{}"))).then(
        () => done,
        (thrown) => thrown.message,
      ),
    });
    location.reload();
  });
  return button;
}

if (toast) {
  const shown = document.getElementById("toast");
  const { text, undo, offer } = toast;
  shown?.append(text);
  if (offer) shown?.append(toastButton(offer.label, offer.calls, "The earlier ones are changed."));
  if (undo) {
    const button = toastButton("Undo", [undo], "Undone.");
    button.dataset.key = "u";
    shown?.append(button);
  }
  setTimeout(() => shown?.replaceChildren(), undo || offer ? 20_000 : 5_000);
}
