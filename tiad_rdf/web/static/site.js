// What every page does: talk to the server, tell of trouble, and light up paths. Text is never parsed as HTML.

export const root = new URL(document.documentElement.dataset.root, location.href);
export const SILENT = "The server does not answer.";

const problem = document.getElementById("problem");
let retry;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function complain(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

/** While the banner says that the server is silent, keep asking. */
function listen() {
  clearTimeout(retry);
  retry = setTimeout(() => request(new URL("static/icon.svg", root), { cache: "no-store" }).catch(() => {}), 1500);
}

export async function request(url, options) {
  const reply = await fetch(url, options).catch((error) => {
    if (error.name === "AbortError") throw error;
  });
  // A proxy answers for a server that is down.
  if (!reply || reply.status === 502 || reply.status === 504) {
    listen();
    throw new Error(SILENT);
  }
  if (problem.textContent.includes(SILENT)) {
    const lost = problem.textContent.replace(SILENT, "").trim();
    complain("");
    document.dispatchEvent(new CustomEvent("answering", { detail: lost }));
  }
  if (reply.status === 413) throw new Error("That is more than the server, or a proxy before it, takes at once.");
  if (!reply.ok) throw new Error((await reply.text()).trim());
  return reply;
}

/** Replace an element with its namesake in another of our pages. The focus stays, with what is typed or chosen. */
export async function refresh(id, url, signal) {
  const reply = await request(url, { signal });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const { id: focused, value, type } = document.activeElement;
  const chosen = document.querySelector(`#${id} .adding select`)?.value;
  document.getElementById(id).replaceWith(page.getElementById(id));
  for (const option of document.querySelectorAll(".adding option[value]")) if (option.value === chosen) option.selected = true;
  const successor = focused && document.getElementById(focused);
  if (successor && successor !== document.activeElement) {
    if (type === "text") successor.value = value;
    successor.focus({ preventScroll: true });
  }
  markCutDrawings();
}

export const isTyping = (event) => event.target.closest("input, textarea, select");

/** Light the paths of the translations that a part of a sense stands for. */
export function lightPaths(part) {
  document.querySelectorAll(".lit, .tracing").forEach((lit) => lit.classList.remove("lit", "tracing"));
  const pointed = part?.closest?.(".sense [data-row], .sense a[data-rows]");
  if (!pointed) return;
  const rowsOf = (one) => (one.dataset.rows ?? one.dataset.row).split(" ");
  const rows = rowsOf(pointed);
  const sense = pointed.closest(".sense");
  sense.classList.add("tracing");
  for (const one of sense.querySelectorAll("[data-row], [data-rows]")) {
    one.classList.toggle("lit", rowsOf(one).some((row) => rows.includes(row)));
  }
}

function markCutDrawings() {
  for (const pane of document.querySelectorAll(".paths .pane")) {
    const beyond = pane.scrollWidth - pane.clientWidth;
    pane.parentElement.classList.toggle("scrolls", beyond > 1);
    pane.classList.toggle("cut-left", pane.scrollLeft > 1);
    pane.classList.toggle("cut-right", pane.scrollLeft < beyond - 1);
  }
}

document.addEventListener("pointerover", (event) => lightPaths(event.target));
document.addEventListener("focusin", (event) => lightPaths(event.target));
document.addEventListener("scroll", (event) => event.target.matches?.(".pane") && markCutDrawings(), true);
addEventListener("resize", markCutDrawings);
markCutDrawings();
problem.addEventListener("click", () => complain(""));
// Back may bring a page from memory, with the verdicts of its time.
addEventListener("pageshow", (event) => event.persisted && location.reload());
