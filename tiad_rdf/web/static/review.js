// Reviewing from the keyboard, a word or a pair at a time. The next appears only once the verdict is saved.

import { enqueue, give, isRepeat, judge, record, show, undo } from "./judging.js";
import { isTyping, lightPaths, request, root } from "./site.js";

const live = () => document.getElementById("live");
const candidates = () => [...document.querySelectorAll(".question .judging")];
let shownUrl;
let cursor = 0;
let leaving = 0;

function point(place, scroll = true) {
  const rows = candidates().map((buttons) => buttons.closest(".translation"));
  cursor = Math.max(0, Math.min(place, rows.length - 1));
  rows.forEach((row, at) => (row.ariaCurrent = at === cursor));
  lightPaths(rows[cursor]);
  if (scroll) rows[cursor]?.scrollIntoView({ block: "nearest" });
}

function arrive() {
  const isNew = live().dataset.url !== shownUrl;
  shownUrl = live().dataset.url;
  point(isNew ? candidates().findIndex((buttons) => !buttons.dataset.seen) : cursor, false);
  for (const button of document.querySelectorAll("#keys [data-key]")) {
    button.disabled = button.dataset.key !== "u" && !live().dataset.next;
  }
  if (!isNew) return;
  document.getElementById("announcement").textContent = document.querySelector(".question h1").textContent;
  const { top } = document.querySelector(".question").getBoundingClientRect();
  if (top < 0) scrollBy(0, top - 8);
}

/** Do something, and then show the next question. Until it has appeared, no key may judge it unseen. */
function leave(action, to = "next") {
  if (!live().dataset[to]) return;
  leaving += 1;
  enqueue(async () => {
    await action();
    await show(live().dataset[to]);
  }).then(() => (leaving -= 1));
}

function judgeCandidate(verdict) {
  enqueue(async () => {
    const buttons = candidates()[cursor];
    if (!buttons) return;
    await judge(buttons, verdict);
    await show();
    point(cursor + 1);
  });
}

async function rejectRest() {
  const rest = candidates().filter((buttons) => !buttons.dataset.seen);
  const changes = rest.map(({ dataset }) => ({ words: JSON.parse(dataset.words), verdict: "rejected", seen: "", gently: true }));
  if (!changes.length) return skip();
  await give(changes, `${changes[0].words[0][0]}: ${changes.length} more rejected`);
}

const skip = () => record(`moving on from ${document.querySelector(".question h1").innerText}`);
const judgePair = (verdict) => leave(() => judge(document.querySelector(".question"), verdict));
const move = (to) => enqueue(() => point(to()));

const PAIR_KEYS = { a: () => judgePair("accepted"), r: () => judgePair("rejected"), s: () => leave(skip) };
const WORD_KEYS = {
  a: () => judgeCandidate("accepted"),
  r: () => judgeCandidate("rejected"),
  p: () => judgeCandidate("preferred"),
  w: () => judgeCandidate(""),
  n: () => document.getElementById("translation")?.focus(),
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
  if (action && !leaving) action();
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
  if (row) point(candidates().indexOf(row.querySelector(".judging")), false);
  if (key === "u") undo();
  else if (key === "s" || (key && !isRepeat(event))) press(key);
});
document.addEventListener("shown", arrive);
document.addEventListener("reversed", ({ detail: words }) => {
  const key = (pair) => String([...pair].sort());
  const place = candidates().findIndex(({ dataset }) => words && key(JSON.parse(dataset.words)) === key(words));
  if (place >= 0) point(place);
});
document.addEventListener("added", ({ detail: typed }) =>
  point(candidates().findLastIndex(({ dataset }) => JSON.parse(dataset.words)[1][0] === typed)),
);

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
