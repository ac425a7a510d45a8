// Reviewing from the keyboard, a word, a sense or a pair at a time. The next appears only once the verdict is saved.

import "./adding.js";
import { changeOf, enqueue, give, isRepeat, judge, post, record, show, undo } from "./judging.js";
import { isTyping, lightPaths, request, root } from "./site.js";

const live = () => document.getElementById("live");
/** Return the rows that the cursor can stand on: each candidate, and the place of a sense that has none. */
const rows = () => [...document.querySelectorAll(".question li.translation")];
const buttonsOf = (row) => row?.querySelector(".judging");
const isWaiting = (row) => buttonsOf(row)?.dataset.seen === "";
let shownUrl;
let cursor = 0;

function point(place, scroll = true) {
  const all = rows();
  cursor = Math.max(0, Math.min(place, all.length - 1));
  all.forEach((row, at) => (row.ariaCurrent = at === cursor));
  lightPaths(all[cursor]);
  if (scroll) all[cursor]?.scrollIntoView({ block: "nearest" });
}

/** Put the cursor on the candidate that a change of the server's is about, if it is on the page. */
function pointAt(change) {
  const nameOf = (words, sense) => String([words.map(([form]) => form).sort(), sense]);
  const isMeant = ({ dataset }) => nameOf(JSON.parse(dataset.words), dataset.sense) === nameOf(change.words, change.sense);
  const place = change ? rows().map(buttonsOf).findIndex((buttons) => buttons && isMeant(buttons)) : -1;
  if (place >= 0) point(place);
}

function arrive() {
  const isNew = live().dataset.url !== shownUrl;
  shownUrl = live().dataset.url;
  const isForMissing = new URLSearchParams(shownUrl).get("order") === "missing";
  const isStart = (row) => (isForMissing ? row.classList.contains("vacant") : isWaiting(row));
  point(isNew ? rows().findIndex(isStart) : cursor, false);
  for (const button of document.querySelectorAll("#keys [data-key]")) {
    button.disabled = button.dataset.key !== "u" && !live().dataset.next;
  }
  if (!isNew) return;
  document.getElementById("announcement").textContent = document.querySelector(".question h1").textContent;
  const { top } = document.querySelector(".question").getBoundingClientRect();
  if (top < 0) scrollBy(0, top - 8);
  point(cursor); // On a small screen, a long gloss could hide the candidate that the keys will judge.
}

/** Do something in its turn, unless the question has changed by then: no key may judge one unseen. */
function here(action) {
  const asked = live().dataset.url;
  enqueue(() => live().dataset.url === asked && action());
}

/** Do something, and then show the next question. */
function leave(action, to = "next") {
  here(async () => {
    if (!live().dataset[to]) return;
    await action();
    await show(live().dataset[to]);
  });
}

function judgeCandidate(verdict) {
  here(async () => {
    const buttons = buttonsOf(rows()[cursor]);
    if (!buttons) return;
    await judge(buttons, verdict);
    await show();
    point(cursor + 1);
  });
}

const gently = (row, verdict) => ({ ...changeOf(buttonsOf(row), verdict), gently: true });

async function rejectRest() {
  const changes = rows().filter(isWaiting).map((row) => gently(row, "rejected"));
  if (!changes.length) return skip();
  const [[source]] = changes[0].words;
  await give(changes, `${source}: ${changes.length} more rejected`);
}

/** Accept the first word of the cursor's sense, reject its others that have no verdict, and move on. */
async function firstOnly() {
  const sense = rows()[cursor]?.closest(".sense");
  if (!sense) return;
  const inSense = rows().filter((row) => sense.contains(row));
  const first = inSense.find((row) => !row.classList.contains("rejected"));
  const changes = inSense.filter(isWaiting).map((row) => gently(row, row === first ? "accepted" : "rejected"));
  const elsewhere = rows().flatMap((row, at) => (isWaiting(row) && !sense.contains(row) ? [at] : []));
  const next = elsewhere.find((at) => at > cursor) ?? elsewhere[0];
  if (changes.length) {
    const [[source], [target]] = changeOf(buttonsOf(first)).words;
    await give(changes, `${source}: only ${target}`);
  } else if (next === undefined) {
    skip();
  }
  if (next === undefined) return show(live().dataset.next);
  await show();
  point(next);
}

function startAdding() {
  const form = rows()[cursor]?.closest(".sense").querySelector(".adding") ?? document.querySelector(".question .adding");
  form?.elements.translation.focus();
}

const skip = () => record(`moving on from ${document.querySelector(".question h1").innerText}`);

/** In a random sample, the server must know of a pair that is left out. */
async function skipPair() {
  if ("sample" in live().dataset) await post([changeOf(document.querySelector(".question"), "skipped")]);
  skip();
}

const judgePair = (verdict) => leave(() => judge(document.querySelector(".question"), verdict));
const move = (to) => here(() => point(to()));

const PAIR_KEYS = { a: () => judgePair("accepted"), r: () => judgePair("rejected"), s: () => leave(skipPair) };
const WORD_KEYS = {
  a: () => judgeCandidate("accepted"),
  r: () => judgeCandidate("rejected"),
  p: () => judgeCandidate("preferred"),
  w: () => judgeCandidate(""),
  n: startAdding,
  f: () => here(firstOnly),
  d: () => leave(rejectRest),
  s: () => leave(skip),
  arrowleft: () => leave(skip, "previous"),
  arrowdown: () => move(() => cursor + 1),
  arrowup: () => move(() => cursor - 1),
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => move(() => digit - 1)])),
};
const SAME = { enter: "s", arrowright: "s", j: "arrowdown", k: "arrowup" };

function press(key) {
  const action = (live().dataset.unit === "word" ? WORD_KEYS : PAIR_KEYS)[SAME[key] ?? key];
  action?.();
  return Boolean(action);
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.altKey || event.ctrlKey || event.metaKey || isTyping(event)) return;
  if (key === "enter" && event.target.closest("a, button, summary")) return;
  if (event.repeat && key !== "arrowdown" && key !== "arrowup") return;
  if (press(key)) event.preventDefault();
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("#keys [data-key], .judging button");
  if (event.detail) button?.blur(); // Or Enter would press it again.
  const key = button?.dataset.key;
  const row = event.target.closest(".question li.translation");
  if (row) point(rows().indexOf(row), false);
  if (key === "u") undo();
  else if (key === "s" || (key && !isRepeat(event))) press(key);
});
document.addEventListener("shown", arrive);
document.addEventListener("reversed", ({ detail }) => pointAt(detail));
document.addEventListener("added", ({ detail }) => pointAt(detail));

// A pasted list may be too long for an address, so the server keeps it and gives it a name.
document.addEventListener("submit", (event) => {
  const form = event.target.closest("#selection");
  if (!form) return;
  event.preventDefault();
  enqueue(async () => {
    const text = form.querySelector("textarea").value.trim();
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(text) };
    form.elements.list.value = text && (await (await request(new URL("lists", root), options)).json());
    location.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  });
});

history.replaceState(null, "", live().dataset.url);
arrive();
