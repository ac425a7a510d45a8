// Adding a missing translation. What is typed stays in its box until the server has taken it.

import { enqueue, give, show } from "./judging.js";
import { recalled, remember } from "./memory.js";
import { element, request, root } from "./site.js";

const drafts = recalled("drafts") ?? {};

function keepDraft(id, text) {
  if (text) drafts[id] = text;
  else delete drafts[id];
  remember("drafts", drafts);
}

function restoreDrafts() {
  for (const box of document.querySelectorAll(".adding [name=translation]")) box.value = drafts[box.id] ?? "";
}

function add(id, change) {
  const [[source], [typed]] = change.words;
  enqueue(async () => {
    const reply = await give([change], `${source} → ${typed}: added`);
    if (reply.question) return ask(id, change, reply);
    if (drafts[id]?.trim() === typed) keepDraft(id, "");
    await show();
    document.dispatchEvent(new CustomEvent("added", { detail: reply.given[0] }));
  });
}

/** Put the server's question under the box. An answer sends the change again, with that answer's fields. */
function ask(id, change, { question, answers }) {
  const form = document.getElementById(id)?.form;
  if (!form) return;
  const doubt = element("p", { className: "doubt caution", role: "group", ariaLabel: question }, question);
  for (const [label, fields] of answers) {
    const onclick = () => {
      doubt.remove();
      add(id, { ...change, ...fields });
    };
    doubt.append(element("button", { type: "button", onclick }, label));
  }
  form.querySelector(".doubt")?.remove();
  form.append(doubt);
  doubt.querySelector("button").focus();
}

/** Return the token of the verdict that the page shows on a candidate that was typed again. */
function seenVerdict(form, typed) {
  const isSame = ({ dataset }) => {
    const [, [target, , language]] = JSON.parse(dataset.words);
    return target === typed && language === form.elements.language.value && dataset.sense === form.dataset.sense;
  };
  return [...document.querySelectorAll(".senses .judging")].find(isSame)?.dataset.seen;
}

document.addEventListener("submit", (event) => {
  const form = event.target.closest(".adding");
  if (!form) return;
  event.preventDefault();
  const { translation, language } = form.elements;
  const typed = translation.value.trim();
  translation.blur();
  if (!typed) return;
  const word = JSON.parse(form.dataset.word);
  const [, pos] = word;
  const words = [word, [typed, pos, language.value]];
  add(translation.id, { words, sense: form.dataset.sense, verdict: "added", seen: seenVerdict(form, typed), ask: true });
});

// Known words of the right language are offered, so that a slip of the finger does not make a new one.
document.addEventListener("input", async (event) => {
  const form = event.target.closest(".adding");
  if (!form) return;
  const { translation, language } = form.elements;
  keepDraft(translation.id, translation.value);
  form.querySelector(".doubt")?.remove();
  const asked = { q: translation.value, language: language.value };
  const words = await request(new URL(`suggest?${new URLSearchParams(asked)}`, root)).then((reply) => reply.json(), () => []);
  if (asked.q !== translation.value) return;
  const forms = new Set(words.filter((word) => word.language === asked.language).map((word) => word.form));
  form.querySelector("datalist").replaceChildren(...[...forms].map((value) => element("option", { value })));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.closest(".adding")) event.target.blur();
});
document.addEventListener("shown", restoreDrafts);
restoreDrafts();
