// Suggestions under the search box.

import { element, isTyping, request, root } from "./site.js";

const form = document.querySelector(".finder");
const input = form.elements.q;
const list = form.querySelector("#suggestions");
let pending;
let active = -1;

function select(place) {
  active = place;
  [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === place));
  input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  list.children[place]?.scrollIntoView({ block: "nearest" });
}

function show(words) {
  list.replaceChildren(
    ...words.map((word, at) =>
      element(
        "a",
        { href: new URL(word.path, root), id: `suggestion-${at}`, role: "option", tabIndex: -1 },
        element("span", { className: "word", lang: word.language, dir: "auto" }, word.form),
        element("i", { className: "pos" }, word.about),
        element("span", { className: "badge", hidden: !word.how }, word.how),
        element("span", { className: "gloss" }, word.gloss),
      ),
    ),
  );
  list.hidden = !words.length;
  input.setAttribute("aria-expanded", !list.hidden);
  select(-1);
}

function close() {
  pending?.abort();
  show([]);
}

input.addEventListener("input", async () => {
  pending?.abort();
  pending = new AbortController();
  select(-1);
  const url = new URL(`suggest?${new URLSearchParams(new FormData(form))}`, root);
  try {
    show(await (await request(url, { signal: pending.signal })).json());
  } catch (error) {
    if (error.name !== "AbortError") show([]);
  }
});
input.addEventListener("keydown", (event) => {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const places = list.children.length + 1; // One more for the box itself.
  if (event.isComposing) return;
  if (move) select(((active + 1 + move + places) % places) - 1);
  else if (event.key === "Enter" && active >= 0) list.children[active].click();
  else if (event.key === "Escape") list.hidden ? input.blur() : close();
  else return;
  event.preventDefault();
});
list.addEventListener("mousedown", (event) => event.preventDefault());
input.addEventListener("blur", close);
form.elements.language?.addEventListener("input", close);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    input.select();
  }
});
// A quick typist can start before this script has arrived.
if (document.activeElement === input && input.value !== input.defaultValue) input.dispatchEvent(new Event("input"));
