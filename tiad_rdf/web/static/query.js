// YASGUI's editor and result viewer, tied to this server's endpoint alone.

import { root, SILENT } from "./site.js";

const { Yasqe, Yasr } = window.Yasgui;
const prefixes = JSON.parse(document.querySelector(".editor").dataset.prefixes);
const endpoint = new URL("sparql", root).href;
const examples = [...document.querySelectorAll("#examples button")];
const outcome = document.getElementById("outcome");
const viewer = document.getElementById("results");

/** Quote a cell, and keep a spreadsheet from running it as a formula, as writers/tables.py does. */
function cell(text) {
  return `"${(/^[' ]*[=+\-@\t\r]/.test(text) ? "'" : "") + text.replaceAll('"', '""')}"`;
}

function spreadsheet() {
  const names = results.results.getVariables();
  const rows = results.results.getBindings().map((row) => names.map((name) => row[name]?.value ?? ""));
  return `\ufeff${[names, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

// The editor offers the store's prefixes in place of its own list. Its other completers ask services on the web.
Object.assign(Yasqe.Autocompleters.prefixes, {
  get: () => Object.entries(prefixes).map(([prefix, iri]) => `${prefix}: <${iri}>`),
  persistenceId: null,
});
const editor = new Yasqe(document.getElementById("editor"), {
  value: examples[0]?.value ?? "SELECT * WHERE { ?s ?p ?o } LIMIT 10",
  requestConfig: { endpoint },
  editorHeight: matchMedia("(max-width: 46rem)").matches ? "240px" : "380px",
  screenReaderLabel: "SPARQL query",
});
editor.disableCompleter("property");
editor.disableCompleter("class");

/** Declare the store's prefixes that a query uses. The server needs no declaration, but the editor marks its lack. */
function declarePrefixes() {
  const text = editor.getValue();
  const code = text.replace(/<[^<>\s]*>|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*/g, " ");
  const lacks = (prefix) =>
    new RegExp(`(?<![\\w:?$-])${prefix}:`).test(code) && !new RegExp(`PREFIX\\s*${prefix}:`, "i").test(code);
  const lines = Object.keys(prefixes).filter(lacks).map((prefix) => `PREFIX ${prefix}: <${prefixes[prefix]}>\n`);
  if (lines.length) editor.replaceRange(lines.join(""), { line: 0, ch: 0 }, undefined, "declare");
}
editor.addPrefixes = () => {}; // It would declare a typed prefix a second time.
editor.on("changes", (_, changes) => {
  if (!["undo", "declare", "+delete", "cut"].includes(changes[0].origin)) declarePrefixes();
  editor.saveQuery();
});

const results = new Yasr(viewer, {
  prefixes: () => ({ ...prefixes, ...editor.getPrefixesFromQuery() }),
  maxPersistentResponseSize: 0, // A result from an earlier visit may no longer be true.
});
results.plugins.table.download = () => ({
  getData: spreadsheet,
  contentType: "text/csv",
  title: "Download for a spreadsheet",
  filename: "results.csv",
});
results.storePluginConfig("table", { compact: true, isEllipsed: false });
document.getElementById("endpoint").textContent = endpoint;

/** Return what to say in place of a result, or "" if there is one to show. */
function inPlaceOfResult(response) {
  if (response.name === "AbortError") return "The query was stopped.";
  if (response instanceof TypeError) return SILENT;
  if (response instanceof Error) return response.message;
  return response.content.trim() ? "" : "The query ran, and found no statements.";
}

/** Scroll just far enough to show the result's first rows, or what is said in their place. */
function reveal() {
  const { top, height } = viewer.getBoundingClientRect();
  const hidden = top + Math.min(height, innerHeight * 0.6) - innerHeight;
  if (hidden > 0) scrollBy(0, hidden);
}

let latest;
editor.on("query", (_, request, controller) => {
  latest = { request, controller };
  outcome.textContent = "The query is running…";
  outcome.classList.remove("failed");
  outcome.hidden = false;
  results.rootEl.hidden = true;
});
editor.on("queryResponse", (_, response, duration) => {
  if (response.name === "AbortError" && !latest.controller.signal.aborted) {
    // A new query has replaced this one. The editor took this for the end of the new one, so it is told again.
    editor.handleQuery(editor, latest.request, latest.controller);
    return;
  }
  outcome.textContent = inPlaceOfResult(response);
  outcome.hidden = !outcome.textContent;
  outcome.classList.toggle("failed", response instanceof Error && response.name !== "AbortError");
  results.rootEl.hidden = !outcome.hidden;
  if (outcome.hidden) results.setResponse(response, duration);
  viewer.style.minHeight = outcome.hidden ? "60vh" : ""; // The table is drawn later, and needs its room now.
  reveal();
});

for (const example of examples) {
  example.addEventListener("click", () => {
    editor.setValue(example.value);
    editor.query().catch(() => {}); // It is shown in place of the result.
  });
}
// An IRI in a result opens what the store says of it, which needs no network. Vocabularies speak for themselves.
viewer.addEventListener("click", (event) => {
  const iri = event.target.closest("a.iri")?.getAttribute("href");
  if (!iri || Object.values(prefixes).some((start) => start.startsWith("http") && iri.startsWith(start))) return;
  event.preventDefault();
  window.open(new URL(`describe?${new URLSearchParams({ iri })}`, root));
});
