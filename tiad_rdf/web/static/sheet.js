// Bringing a spreadsheet of verdicts back. The whole of it is one step to undo.

import { watch } from "./clashes.js";
import { enqueue, record, show, tell, undo } from "./judging.js";
import { reviewer } from "./signature.js";
import { element, request, root } from "./site.js";

const form = document.getElementById("sheet");
form.elements.reviewer.value = reviewer() || form.elements.reviewer.defaultValue;

function report(lines, hasFailed) {
  const list = document.getElementById("report");
  list.replaceChildren(...lines.map((line) => element("li", {}, line)));
  list.classList.toggle("caution", hasFailed);
  list.hidden = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [file] = form.elements.file.files;
  const asked = new URLSearchParams({ name: file.name, reviewer: form.elements.reviewer.value });
  if (form.elements.overrule.checked) asked.set("overrule", "");
  enqueue(async () => {
    let reply;
    try {
      const options = { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: await file.arrayBuffer() };
      reply = await (await request(new URL(`sheet?${asked}`, root), options)).json();
    } catch (error) {
      // A browser refuses to read a file that was saved again after it was chosen.
      return report([error instanceof DOMException ? `${file.name} has changed. Choose it again.` : error.message], true);
    }
    report([`${reply.summary}.`, ...reply.warnings], reply.warnings.length > 0);
    if (reply.changes.length) {
      watch(reply.changes);
      const id = record(`importing ${file.name}`, reply.changes);
      tell(`${file.name} was imported.`, [], () => undo(id));
    }
    await show();
  });
});
