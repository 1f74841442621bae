// For any page with a viewer: ties each control that has data-shows to its highlight, in both directions.
import "./why.js";
import { reveal, whenShown } from "./review/dom.js";
import { pressShortcut } from "./review/keys.js";
import { pagesOf } from "./review/pages.js";

const pages = () => pagesOf(document.querySelector(".viewer"));

document.addEventListener("keydown", pressShortcut);
document.addEventListener("focusin", ({ target }) => {
  if ("shows" in target.dataset) pages().show(target.dataset.shows);
});
document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[data-shows]");
  if (link) {
    event.preventDefault();
    pages().show(link.dataset.shows);
  } else if (target.matches(".viewer:not(.pointable) .mark")) {
    const control = document.querySelector(`:is(a, select, input:not([type=radio]))[data-shows="${target.dataset.name}"]`);
    if (control) reveal(control);
  }
});
whenShown(() => document.querySelectorAll(".viewer").forEach(pagesOf));
