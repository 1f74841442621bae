// Answers "Why this value?" in a dialog, for any button that has data-why.
import { element } from "./review/dom.js";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-why]");
  if (!button) return;
  // In a table, the question is about the cell that was last in hand.
  const cell = button.closest("[data-field]")?.dataset.cell ?? "";
  const dialog = element("dialog", { className: "overlay", ariaLabel: "Why this value?", closedBy: "any", onclose: () => dialog.remove() });
  document.body.append(dialog);
  await htmx.ajax("GET", `${button.dataset.why}&cell=${cell}`, dialog);
  if (dialog.children.length) dialog.showModal();
  else dialog.remove();
});

document.addEventListener("focusin", ({ target }) => {
  const field = target.closest("[data-field]");
  if (field && target.dataset.shows) field.dataset.cell = target.dataset.shows;
});
