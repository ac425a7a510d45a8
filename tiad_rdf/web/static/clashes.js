// Warnings that two reviewers have judged the same thing. Each stays, on every page, until it is dealt with.

import { recalled, remember } from "./memory.js";
import { element, root } from "./site.js";

const MOST_WATCHED = 300;
const panel = element("div", { id: "clashes", role: "alert" });
let clashes = recalled("clashes") ?? [];
let given = recalled("given") ?? [];
let stamp;

const nameOf = ({ words, sense }) => JSON.stringify([words.map(String).sort(), sense]);

/** Show a warning. `remedy` has the words of two buttons, `label` and `refusal`, and what its event's listener needs. */
export function warn(text, remedy = null) {
  clashes.push({ text, remedy });
  draw();
}

export function dismiss(isDealtWith) {
  clashes = clashes.filter((clash) => !isDealtWith(clash));
  draw();
}

function draw() {
  remember("clashes", clashes);
  panel.hidden = !clashes.length;
  panel.replaceChildren(...clashes.map(paragraph));
}

function paragraph(clash) {
  const button = (label, onclick) => element("button", { onclick }, label);
  const buttons = [button(clash.remedy?.refusal ?? "OK", () => dismiss((one) => one === clash))];
  if (clash.remedy) {
    const announce = () => document.dispatchEvent(new CustomEvent("remedy", { detail: clash }));
    buttons.unshift(button(clash.remedy.label, announce));
  }
  return element("p", { className: "actions" }, element("span", {}, clash.text), ...buttons);
}

export const isOpen = (clash) => clashes.includes(clash);

/** Note what this tab has changed, and which of those changes are its own verdicts, to be watched. */
export function watch(changes, verdicts = []) {
  const changed = new Set(changes.map(nameOf));
  given = [...given.filter((one) => !changed.has(nameOf(one))), ...verdicts].slice(-MOST_WATCHED);
  remember("given", given);
}

async function ask(verdicts) {
  const restoring = verdicts.map(({ words, sense, after }) => ({ words, sense, restore: after, seen: "" }));
  const body = JSON.stringify({ given: restoring });
  const reply = await fetch(new URL("watch", root), { method: "POST", headers: { "Content-Type": "application/json" }, body });
  return reply.json();
}

/**
 * Warn of this tab's verdicts that someone else has replaced. `inTurn` runs a function once the tab's own
 * changes have been answered, so that they are not taken for another's.
 */
export async function look(inTurn) {
  if (document.hidden || !given.length || (await ask([])).stamp === stamp) return;
  const asked = given;
  const reply = await ask(asked);
  stamp = reply.stamp;
  inTurn(() => {
    for (const { place, text, held } of reply.replaced) {
      const mine = asked[place];
      if (!given.includes(mine)) continue;
      watch([mine]);
      const change = { words: mine.words, sense: mine.sense, restore: mine.after, seen: held };
      warn(text, { label: "Put mine back", refusal: "Keep theirs", change });
    }
  });
}

document.body.append(panel);
draw();
