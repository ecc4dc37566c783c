import { request } from "./forms.asset.js";

const REFRESH_MS = 1_200;
const IDLE_REFRESH_MS = 15_000;

/** @type {(selector: string) => HTMLElement[]} */
const all = (selector) => [...document.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/** Whether replacing a part would lose what a person is typing, has sent, or has just been told. @type {(part: HTMLElement) => boolean} */
const isInUse = (part) =>
  part.querySelector(":is(input, textarea, select):focus, [aria-busy], [data-error]:not(:empty)") !== null ||
  [...part.querySelectorAll("input"), ...part.querySelectorAll("textarea")].some(
    ({ value, defaultValue }) => value !== defaultValue,
  );

/** Tells one Approve button from the next, so that the focus never passes to another's. @type {(element: Element) => string} */
const identityOf = (element) => `${element.closest("form")?.dataset.call} ${element.outerHTML}`;

/** @type {(part: HTMLElement, update: HTMLElement) => void} */
function replace(part, update) {
  const { activeElement } = document;
  const focused = activeElement && part.contains(activeElement) && identityOf(activeElement);
  part.replaceWith(update);
  if (!focused) return;
  all(`#${CSS.escape(update.id)} :is(a, button, summary)`)
    .find((element) => identityOf(element) === focused)
    ?.focus({ preventScroll: true });
}

/** Brings the page's `data-live` parts up to date. A server that does not answer must not look like one at work. */
async function refresh() {
  const html = await fetch(location.href)
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
  for (const warning of all("#offline")) warning.hidden = html !== null;
  if (html === null) return;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  // What the reader has unfolded, or folded, stays so.
  for (const fold of all("details[id]")) fresh.getElementById(fold.id)?.toggleAttribute("open", fold.matches("[open]"));
  for (const part of all("[data-live], #alerts")) {
    const update = fresh.getElementById(part.id);
    if (part.dataset.live === "reload" && !update?.querySelector("[data-busy]")) return location.reload();
    if (update && !update.isEqualNode(part) && !isInUse(part)) replace(part, update);
  }
}

async function keepFresh() {
  for (let waited = 0; all("[data-live]").length > 0; waited += REFRESH_MS) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    if (document.hidden || (all("[data-busy]").length === 0 && waited < IDLE_REFRESH_MS)) continue;
    waited = 0;
    await refresh();
  }
}

/** @type {(input: HTMLInputElement, files: File[]) => Promise<void>} */
async function upload(input, files) {
  const [progress, refused] = all("#sending, #refused");
  refused?.replaceChildren();
  for (const [sent, file] of files.entries()) {
    progress?.replaceChildren(`Sending ${sent + 1} of ${files.length}…`);
    const item = Object.assign(document.createElement("li"), { className: "note" });
    try {
      const { status, reply } = await request(`POST ${input.dataset.url}${encodeURIComponent(file.name)}`, file);
      if (status !== 200 || !input.dataset.known) continue;
      const link = { href: `${input.dataset.known}${reply.id}`, textContent: "Open it" };
      item.append(
        `${file.name} is already here, so nothing was added. `,
        Object.assign(document.createElement("a"), link),
      );
    } catch (thrown) {
      item.append(`${file.name} was not taken in. ${Object(thrown).message}`);
      item.classList.add("bad");
    }
    refused?.append(item);
  }
  progress?.replaceChildren();
  input.value = "";
  await refresh();
}

const picker = document.querySelector("input[data-url]");
if (picker instanceof HTMLInputElement) {
  picker.addEventListener("change", () => upload(picker, [...(picker.files ?? [])]));
  // They may have been chosen before this script came.
  if (picker.files?.length) upload(picker, [...picker.files]);
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") upload(picker, [...(event.dataTransfer?.files ?? [])]);
    });
  }
}

for (const dialog of document.querySelectorAll("dialog")) {
  // It is sent open so that it shows without a script; only showModal keeps the focus inside it.
  dialog.removeAttribute("open");
  dialog.showModal();
  // Behind it, Undo could not be pressed.
  dialog.append(...all("#toast"));
  dialog.addEventListener("cancel", () => dialog.querySelector("a")?.click());
}

document.addEventListener("keydown", (event) => {
  // A held Enter would confirm one held document after another, unseen.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
  if (event.ctrlKey || event.metaKey || (typing && !event.altKey)) return;
  // With Alt held a Mac types another character, so the key is told by its place.
  const key = event.altKey ? event.code.replace("Key", "").toLowerCase() : event.key;
  const target = all(document.querySelector("dialog[open]") ? "dialog [data-key]" : "[data-key]").find(
    (element) => element.dataset.key === key,
  );
  if (!target) return;
  event.preventDefault();
  if (target instanceof HTMLInputElement) target.focus();
  else target.click();
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.ticks) return;
  for (const box of all(`input[name="${target.dataset.ticks}"]`)) Object.assign(box, { checked: target.checked });
});

for (const button of all("[data-print]")) button.addEventListener("click", () => print());

addEventListener("load", () => {
  for (const viewer of all(".viewer")) {
    const box = viewer.querySelector("[data-boxed]");
    if (!box) continue;
    viewer.scrollTop += box.getBoundingClientRect().top - viewer.getBoundingClientRect().top - viewer.clientHeight / 2;
  }
});
for (const tab of all(":is(.tabs, .menu) [aria-current]"))
  tab.closest(".tabs, .menu")?.scrollTo({ left: tab.offsetLeft - innerWidth / 2 });

addEventListener("changed", refresh);
keepFresh();
