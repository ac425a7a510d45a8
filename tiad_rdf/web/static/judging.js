// Changing verdicts, on any page. Every change is a step in this tab's one history, and Undo reverses the last.
// The server is told what the page showed, so it can warn of a change from elsewhere. The page is then drawn anew.

import { complain, element, isTyping, refresh, request, root } from "./site.js";

const DOUBLE_CLICK_MS = 400;
const storageKey = `steps ${root}`;
const notice = document.getElementById("notice");
const steps = JSON.parse(sessionStorage.getItem(storageKey)) ?? { done: [], undone: [] };
let work = Promise.resolve();
let failures = 0;
let fading, lastClick, takeBack;

function keepSteps() {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(steps));
  } catch {
    sessionStorage.removeItem(storageKey); // Too long to outlive this page, and a part of it would mislead.
  }
}

/** Say what was done, and offer the action that takes it back. A warning stays until the next action. */
export function tell(text, warnings = [], back = null) {
  takeBack = back;
  notice.querySelector("button").hidden = !back;
  const more = warnings.length > 3 ? [`And ${warnings.length - 3} more such.`] : [];
  notice.querySelector("span").textContent = [text, ...warnings.slice(0, 3), ...more].join(" ").trim();
  notice.classList.toggle("warning", warnings.length > 0);
  notice.role = warnings.length ? "alert" : "status";
  notice.hidden = !text && !warnings.length;
  clearTimeout(fading);
  if (!warnings.length) fading = setTimeout(() => (notice.hidden = true), 6000);
}

/** Do things in the order asked. Those asked before one failed counted on it, and are dropped. */
export function enqueue(action) {
  const before = failures;
  work = work
    .then(() => failures === before && action())
    .catch((error) => {
      failures += 1;
      complain(error.message);
    });
  return work;
}

export async function show(url = location.href) {
  await refresh("live", url);
  history.replaceState(null, "", document.getElementById("live").dataset.url ?? url);
  document.dispatchEvent(new Event("shown"));
}

async function post(url, type, body) {
  try {
    const reply = await request(new URL(url, root), { method: "POST", headers: { "Content-Type": type }, body });
    complain("");
    return await reply.json();
  } catch (error) {
    throw new Error(`The verdict was not saved. ${error.message}`);
  }
}

const postChanges = (changes) => post("verdicts", "application/json", JSON.stringify({ changes }));

/** Put the changes that the server made into the history. A step with none is a move, such as Skip. */
export function record(label, changes = []) {
  steps.done.push({ label, changes, url: location.href });
  steps.undone = [];
  keepSteps();
}

export async function give(changes, label) {
  const reply = await postChanges(changes);
  if (reply.changes.length) record(label, reply.changes);
  tell(reply.changes.length ? `${label}.` : "", reply.warnings, reply.changes.length ? undo : null);
}

/** Give a verdict on the pair that an element stands for. */
export function judge(holder, verdict) {
  const words = JSON.parse(holder.dataset.words);
  const label = `${words[0][0]} → ${words[1][0]}: ${verdict || "verdict withdrawn"}`;
  return give([{ words, verdict, seen: holder.dataset.seen, star: JSON.parse(holder.dataset.star) }], label);
}

/** Reverse the last step of one list, and put its reversal on the other. */
async function reverse(from, to, verb) {
  const step = steps[from].at(-1);
  if (!step) return tell(`There is nothing to be ${verb.toLowerCase()}.`);
  const back = step.changes.map(({ words, before, after }) => ({ words, restore: before, seen: after }));
  const { changes, warnings } = await postChanges(back);
  steps[from].pop();
  steps[to].push({ label: step.label, changes, url: location.href });
  keepSteps();
  tell(changes.length || !back.length ? `${verb}: ${step.label}.` : "", warnings, changes.length ? (from === "done" ? redo : undo) : null);
  await show(queueOf(step.url) === queueOf(location.href) ? step.url : location.href);
  document.dispatchEvent(new CustomEvent("reversed", { detail: step.changes[0]?.words }));
}

/** Return an address without its place in a queue. */
function queueOf(address) {
  const url = new URL(address);
  for (const name of ["at", "word", "after"]) url.searchParams.delete(name);
  return url.pathname + url.search;
}

export const undo = () => enqueue(() => reverse("done", "undone", "Undone"));
const redo = () => enqueue(() => reverse("undone", "done", "Redone"));

/** Tell whether a click is the second of a double click or tap, which may land on what the first one brought. */
export function isRepeat(event) {
  if (!event.detail) return false; // From the keyboard.
  const { timeStamp: time, clientX: x, clientY: y } = event;
  const isClose = lastClick && time - lastClick.time < DOUBLE_CLICK_MS && Math.hypot(x - lastClick.x, y - lastClick.y) < 12;
  if (isClose || event.detail > 1) return true;
  lastClick = { time, x, y };
  return false;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".judging button, #notice button");
  if (!button || isRepeat(event)) return;
  if (notice.contains(button)) return takeBack?.();
  // Pressing a mark again takes it back. The buttons may have been drawn anew by the time that it is its turn.
  const verdict = button.ariaPressed === "true" ? button.dataset.off : button.value;
  enqueue(async () => {
    await judge((document.getElementById(button.id) ?? button).parentElement, verdict);
    await show();
  });
});

document.addEventListener("submit", (event) => {
  const form = event.target.closest(".adding");
  if (!form) return;
  event.preventDefault();
  const word = JSON.parse(form.dataset.word);
  const { translation, language } = form.elements;
  const typed = translation.value.trim();
  translation.blur();
  if (!typed) return;
  const code = language.value;
  enqueue(async () => {
    await give([{ words: [word, [typed, word[1], code]], verdict: "added" }], `${word[0]} → ${typed}: added`);
    await show();
    document.dispatchEvent(new CustomEvent("added", { detail: typed }));
  });
});

// Known words of the right language are offered, so that a slip of the finger does not make a new one.
document.addEventListener("input", async (event) => {
  const form = event.target.closest(".adding");
  if (!form) return;
  const asked = { q: form.elements.translation.value, language: form.elements.language.value };
  const words = await request(new URL(`suggest?${new URLSearchParams(asked)}`, root)).then((reply) => reply.json(), () => []);
  if (asked.q !== form.elements.translation.value) return;
  const forms = new Set(words.filter((word) => word.language === asked.language).map((word) => word.form));
  form.querySelector("datalist").replaceChildren(...[...forms].map((value) => element("option", { value })));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.closest(".adding")) event.target.blur();
  if (event.repeat || event.altKey || isTyping(event)) return;
  const key = `${event.ctrlKey || event.metaKey ? "^" : ""}${event.key.toLowerCase()}`;
  if (key === "^y" || (key === "^z" && event.shiftKey)) redo();
  else if (key === "u" || key === "^z") undo();
  else return;
  event.preventDefault();
});

document.addEventListener("answering", ({ detail: lost }) => {
  tell("", lost ? [`The server is back. ${lost} Give it again.`] : []);
  if (document.getElementById("live")) enqueue(show);
});
