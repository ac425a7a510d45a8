// The threshold slider. Its counts come with the page, and the rows at the margin are fetched.

import { complain, refresh } from "./site.js";

let pending, timer;

function count() {
  const form = document.getElementById("threshold");
  const counts = JSON.parse(form.dataset.counts);
  const { threshold, shown, translations, headwords, estimate } = form.elements;
  const step = Math.round(100 * threshold.value);
  shown.value = (step / 100).toFixed(2);
  translations.value = counts.translations[step].toLocaleString("en");
  headwords.value = counts.headwords[step].toLocaleString("en");
  if (estimate) estimate.value = counts.estimates[step] || "Too few pairs of the sample reach this threshold.";
  form.querySelectorAll(".histogram span").forEach((bar, at) => bar.classList.toggle("dropped", at < step));
}

function showMargin(threshold) {
  const url = `?threshold=${threshold.value}`;
  history.replaceState(null, "", url);
  pending?.abort();
  pending = new AbortController();
  refresh("margin", url, pending.signal).catch((error) => error.name === "AbortError" || complain(error.message));
}

// An undone verdict draws the form anew.
document.addEventListener("shown", count);
document.addEventListener("input", ({ target }) => {
  if (target.name !== "threshold") return;
  count();
  clearTimeout(timer);
  timer = setTimeout(showMargin, 80, target);
});
count();
// The slider may have been moved before this script arrived.
const slider = document.getElementById("threshold").elements.threshold;
if (slider.valueAsNumber !== Number(slider.defaultValue)) showMargin(slider);
