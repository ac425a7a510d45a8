// Changing verdicts, on any page. Every change is a step in this tab's one history, and Undo reverses the last.
// The server is told what the page showed, so it can warn of a change from elsewhere. The page is then drawn anew.

import { dismiss, isOpen, look, warn, watch } from "./clashes.js";
import { recalled, remember } from "./memory.js";
import { reviewer } from "./signature.js";
import { complain, isTyping, refresh, request, root } from "./site.js";

const DOUBLE_CLICK_MS = 400;
const NOTICE_MS = 6000;
const LOOK_MS = 3000;
const notice = document.getElementById("notice");
const steps = recalled("steps") ?? { done: [], undone: [], count: 0 };
let work = Promise.resolve();
let failures = 0;
let fading, lastClick, takeBack;

/** Say what was done, and offer the action that takes it back. With a warning, it stays until the next action. */
export function tell(text, warnings = [], back = null) {
  takeBack = back;
  notice.querySelector("button").hidden = !back;
  const more = warnings.length > 3 ? [`And ${warnings.length - 3} more such.`] : [];
  notice.querySelector("span").textContent = [text, ...warnings.slice(0, 3), ...more].join(" ").trim();
  notice.classList.toggle("warning", warnings.length > 0);
  notice.role = warnings.length ? "alert" : "status";
  notice.hidden = !text && !warnings.length;
  clearTimeout(fading);
  if (!warnings.length) fading = setTimeout(() => (notice.hidden = true), NOTICE_MS);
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
  if (!document.getElementById("live")) return;
  await refresh("live", url);
  history.replaceState(null, "", document.getElementById("live").dataset.url ?? url);
  document.dispatchEvent(new Event("shown"));
}

export async function post(changes) {
  const body = JSON.stringify({ changes, reviewer: reviewer() });
  try {
    const reply = await request(new URL("verdicts", root), { method: "POST", headers: { "Content-Type": "application/json" }, body });
    complain("");
    return await reply.json();
  } catch (error) {
    throw new Error(`The verdict was not saved. ${error.message}`);
  }
}

function addStep(list, label, changes) {
  steps.count = (steps.count ?? 0) + 1;
  steps[list].push({ id: steps.count, label, changes, url: location.href });
  remember("steps", steps);
  return steps.count;
}

/** Put the changes that the server made into the history, and return the step's id. A move has no changes. */
export function record(label, changes = []) {
  steps.undone = [];
  return addStep("done", label, changes);
}

/** Tell of a reply. Its clashes stay until they are dealt with, and its other warnings until the next action. */
function report(text, reply, back, remedy = null) {
  if (reply.clashes.length) warn(reply.clashes.join(" "), remedy);
  tell(text, reply.warnings.filter((warning) => !reply.clashes.includes(warning)), back);
}

/** Send some changes as one step. Return the reply, which may be a question in place of any change. */
export async function give(changes, label) {
  const reply = await post(changes);
  if (reply.question) return reply;
  watch(reply.changes, reply.given);
  if (!reply.changes.length) {
    report("", reply, null);
    return reply;
  }
  const done = reply.summary || label;
  const id = record(done, reply.changes);
  const remedy = changes.some(({ gently }) => gently) ? null : { label: "Put theirs back", refusal: "Keep mine", step: id };
  report(`${done}.`, reply, () => undo(id), remedy);
  return reply;
}

/** Return the change that gives a verdict on what an element stands for. */
export function changeOf({ dataset }, verdict) {
  return { words: JSON.parse(dataset.words), sense: dataset.sense, verdict, seen: dataset.seen, star: JSON.parse(dataset.star) };
}

export function judge(holder, verdict) {
  const change = changeOf(holder, verdict);
  const [[source], [target]] = change.words;
  return give([change], `${source} → ${target}: ${verdict}`);
}

/** Reverse a step of one list, by default its last, and put the reversal on the other list. */
async function reverse(from, id) {
  const [to, verb, opposite] = from === "done" ? ["undone", "Undone", redo] : ["done", "Redone", undo];
  const step = id ? steps[from].find((one) => one.id === id) : steps[from].at(-1);
  if (!step) return tell(`There is nothing to be ${verb.toLowerCase()}.`);
  const isLast = step === steps[from].at(-1);
  const reply = await post(step.changes.map(({ words, sense, before, after }) => ({ words, sense, restore: before, seen: after })));
  watch(step.changes);
  dismiss(({ remedy }) => remedy?.step && remedy.step === step.id);
  steps[from] = steps[from].filter((one) => one !== step);
  const reversal = addStep(to, step.label, reply.changes);
  const hasWorked = reply.changes.length || !step.changes.length;
  report(hasWorked ? `${verb}: ${step.label}.` : "", reply, reply.changes.length ? () => opposite(reversal) : null);
  await show(isLast && queueOf(step.url) === queueOf(location.href) ? step.url : location.href);
  document.dispatchEvent(new CustomEvent("reversed", { detail: step.changes[0] }));
}

/** Return an address without its place in a queue. */
function queueOf(address) {
  const url = new URL(address);
  for (const name of ["at", "word", "after", "sense"]) url.searchParams.delete(name);
  return url.pathname + url.search;
}

export const undo = (id) => enqueue(() => reverse("done", id));
const redo = (id) => enqueue(() => reverse("undone", id));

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

document.addEventListener("remedy", ({ detail: clash }) =>
  enqueue(async () => {
    if (!isOpen(clash)) return;
    const { step, change } = clash.remedy;
    if (step) {
      await reverse("done", step);
    } else {
      const reply = await give([change], "Your verdict is back");
      watch([], reply.changes.slice(0, 1));
      await show();
    }
    dismiss((one) => one === clash);
  }),
);

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.altKey || isTyping(event)) return;
  const key = `${event.ctrlKey || event.metaKey ? "^" : ""}${event.key.toLowerCase()}`;
  if (key === "^y" || (key === "^z" && event.shiftKey)) redo();
  else if (key === "u" || key === "^z") undo();
  else return;
  event.preventDefault();
});

document.addEventListener("answering", ({ detail: lost }) => {
  tell("", lost ? [`The server is back. ${lost} Give it again.`] : []);
  enqueue(show);
});

// A server that is down is reported when a verdict needs it, and not by this.
const lookForClashes = () => look(enqueue).catch(() => {});
setInterval(lookForClashes, LOOK_MS);
document.addEventListener("visibilitychange", lookForClashes);
lookForClashes();
