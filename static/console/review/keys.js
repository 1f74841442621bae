// A shortcut presses the control that has it as its data-key: the one in the focused field, or else the page's.
import { reveal } from "./dom.js";

function chord(event) {
  // On a Mac, Option changes what a key types, so there the key is known by its position.
  const typed = /^[ -~]+$/.test(event.key) && event.key !== "Dead";
  const key = typed ? event.key : event.code.replace(/^Key|^Digit/, "").replace("Minus", "-").replace("Equal", "+");
  if (key === "?" && !event.target.matches("input, textarea")) return "F1";
  return (event.altKey ? "Alt+" : "") + (key.length === 1 ? key.toUpperCase().replace("=", "+") : key);
}

export function isChord(event, wanted) {
  return !event.ctrlKey && !event.metaKey && chord(event) === wanted;
}

export function pressShortcut(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
  const selector = `[data-key="${CSS.escape(chord(event))}"]`;
  const control =
    event.target.closest("[data-field]")?.querySelector(selector) ?? document.querySelector(`${selector}:not([data-field] *)`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("button, a")) control.click();
  else reveal(control);
}
