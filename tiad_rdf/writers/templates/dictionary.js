// The search of the offline dictionary. It reads typed text as model/typed.py does, from the same tables.
"use strict";

const tables = JSON.parse(document.getElementById("tables").textContent);
const names = JSON.parse(document.getElementById("names").textContent);
const entries = document.querySelector("noscript").textContent.split("\n").filter(Boolean);
const box = document.querySelector("input");
const found = document.getElementById("found");
const more = document.getElementById("more");
const statusLine = document.getElementById("status");

// How a word may match, the best first.
const AS_TYPED = 0, WHOLE = 1, LEMMA = 2, BY_ENDING = 3, START = 4, INSIDE = 5;
const PAGE_SIZE = 40;
const SHARED_PAGE_SIZE = 8; // For each language, where several have results.
const IGNORED_MARKS = new RegExp(tables.ignored_marks, "g");
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]/;

function fold(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(IGNORED_MARKS, "");
  return bare.replace(/[^\w ]/g, (sign) => tables.plain_letters[sign] || sign);
}

function append(map, key, value) {
  if (map.has(key)) map.get(key).push(value);
  else map.set(key, [value]);
}

/** Compile a rule. An old browser cannot look behind, and then does without that rule. */
function compiled(pattern) {
  try {
    return new RegExp(pattern, "i");
  } catch (error) {
    return /(?!)/;
  }
}

/** One language's words, and its ways to inflect and cite them. */
class Side {
  constructor(table) {
    this.language = table.language;
    this.words = table.words.map(([form, ...places]) => ({ form, key: fold(form), places }));
    this.byKey = new Map();
    for (const word of this.words) append(this.byKey, word.key, word);
    this.stems = new Map();
    for (const [stem, lemma, paradigm] of table.stems) {
      append(this.stems, stem, { lemma, endings: table.paradigms[paradigm] });
    }
    this.articles = table.articles.map(([pattern, pos]) => ({ pattern: compiled(`^(?:${pattern})`), pos }));
    this.endings = table.endings.map(([pattern, replacement, pos]) => ({ pattern: compiled(pattern), replacement, pos }));
  }

  /** Return the lemmas that a folded form is listed under. */
  lemmas(form) {
    const lemmas = [];
    for (let cut = 1; cut <= form.length; cut++) {
      for (const { lemma, endings } of this.stems.get(form.slice(0, cut)) || []) {
        if (endings.includes(`\n${form.slice(cut)}\n`)) lemmas.push(lemma);
      }
    }
    return lemmas;
  }

  /** Yield the folded headwords that some text may stand for, each with its likelier part of speech. */
  *readings(text) {
    const cited = this.articles.filter(({ pattern }) => pattern.test(text));
    const forms = cited.map(({ pattern, pos }) => ({ form: fold(text.replace(pattern, "").trim()), pos }));
    for (const { form, pos } of [{ form: fold(text), pos: "" }, ...forms]) {
      yield { key: form, pos, rank: LEMMA };
      const words = form.split(" ");
      for (const [inflected, word] of words.entries()) {
        for (const lemma of this.lemmas(word)) {
          yield { key: words.map((other, at) => (at === inflected ? lemma : other)).join(" "), pos, rank: LEMMA };
        }
      }
      for (const { pattern, replacement, pos } of this.endings) {
        if (pattern.test(form)) yield { key: form.replace(pattern, replacement), pos, rank: BY_ENDING };
      }
    }
  }

  /** Return the words that some text may mean, the best first, each with the places of its entries. */
  matches(text) {
    const key = fold(text).trim();
    if (!key) return [];
    const hits = [];
    const inner = UNSPACED.test(key) ? key : ` ${key}`;
    for (const word of this.words) {
      if (word.key === key) hits.push({ ...word, rank: word.form === text ? AS_TYPED : WHOLE });
      else if (word.key.startsWith(key)) hits.push({ ...word, rank: START });
      else if (word.key.includes(inner)) hits.push({ ...word, rank: INSIDE });
    }
    for (const { key, pos, rank } of this.readings(text)) {
      const fits = (place) => [pos, ""].includes(tables.parts_of_speech[place]);
      for (const word of this.byKey.get(key) || []) {
        const others = rank === BY_ENDING ? [] : word.places.filter((place) => !pos || !fits(place));
        const places = [...(pos ? word.places.filter(fits) : []), ...others];
        if (places.length) hits.push({ ...word, places, rank });
      }
    }
    return hits.sort((one, other) => one.rank - other.rank);
  }
}

const sides = tables.sides.map((table) => new Side(table));
const [source, target] = sides;

function element(name, text, language) {
  return Object.assign(document.createElement(name), { textContent: text, lang: language });
}

/** Return the heading of one language's results, such as "French → English". */
function heading(side) {
  const { lang, dir } = document.documentElement;
  const other = side === source ? target : source;
  const text = [names[side.language], names[other.language]].join(dir === "rtl" ? " ← " : " → ");
  return Object.assign(element("h2", text, lang), { dir });
}

/** Show the first entries of some hits, each once. Return whether any were left out. */
function list(side, hits, most) {
  const shown = new Set();
  for (const hit of hits) {
    const places = hit.places.filter((place) => !shown.has(place));
    if (!places.length) continue;
    if (shown.size === most) return true;
    const fitting = places.slice(0, most - shown.size);
    const section = found.appendChild(document.createElement("section"));
    section.innerHTML = fitting.map((place) => entries[place]).join("");
    fitting.forEach((place) => shown.add(place));
    if (side !== source) {
      section.prepend(element("h3", hit.form, side.language));
      for (const word of section.querySelectorAll("bdi")) word.classList.toggle("sought", word.textContent === hit.form);
    }
    if (fitting.length < places.length) return true;
  }
  return false;
}

let pages = 1;

function show() {
  const text = box.value.normalize("NFC").slice(0, 200).replace(/\s+/g, " ").replace(/^[ "“”„«»]+|[ "“”„«»]+$/g, "");
  const everything = [{ side: source, hits: [{ places: [...entries.keys()] }] }];
  const results = text ? sides.map((side) => ({ side, hits: side.matches(text) })) : everything;
  const shown = results.filter(({ hits }) => hits.length);
  shown.sort((one, other) => one.hits[0].rank - other.hits[0].rank);
  found.textContent = "";
  more.hidden = true;
  for (const { side, hits } of shown) {
    if (text) found.append(heading(side));
    if (list(side, hits, pages * (shown.length > 1 ? SHARED_PAGE_SIZE : PAGE_SIZE))) more.hidden = false;
  }
  statusLine.textContent = shown.length ? "" : statusLine.dataset.nothing;
}

box.addEventListener("input", () => {
  pages = 1;
  show();
  // The box stays at the top of the screen, so a reader may type in it from far down the page.
  const resultsTop = document.querySelector("main").offsetTop - box.parentNode.offsetHeight;
  if (scrollY > resultsTop) scrollTo(0, resultsTop);
});
more.addEventListener("click", () => {
  pages *= 4;
  show();
});
addEventListener("beforeprint", () => {
  document.getElementById("printed").innerHTML = entries.join("");
  document.querySelector("details").open = true;
});
addEventListener("afterprint", () => {
  document.getElementById("printed").textContent = "";
  document.querySelector("details").open = false;
});
box.parentNode.hidden = false;
show();
