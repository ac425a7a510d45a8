// The name under which this tab gives verdicts. A new tab starts with the name last typed in this browser.

import { recalled, remember } from "./memory.js";

const field = document.getElementById("reviewer");
// A name that was typed in place of one `--reviewer` does not replace another.
const inPlaceOf = `reviewer for ${field?.defaultValue}`;

if (field) {
  if (recalled("default reviewer") !== field.defaultValue) {
    remember("default reviewer", field.defaultValue);
    remember("reviewer", recalled(inPlaceOf, localStorage) ?? "");
  }
  field.value = recalled("reviewer") || field.defaultValue;
  field.addEventListener("input", () => {
    remember("reviewer", field.value);
    remember(inPlaceOf, field.value, localStorage);
  });
  field.addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && field.blur());
}

/** Return this tab's name, or "" for the server's own. */
export const reviewer = () => recalled("reviewer") ?? "";
