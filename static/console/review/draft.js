// What a person has typed and not yet saved, kept in their browser: it must outlive their sign-in and the network.
import { element } from "./dom.js";

const PREFIX = "aradus.draft.";
const KEPT_MS = 14 * 24 * 3600 * 1000;

export function load(key) {
  for (const name of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX))) {
    if (Date.now() - parseInt(localStorage[name], 10) > KEPT_MS) localStorage.removeItem(name);
  }
  const stored = localStorage.getItem(PREFIX + key);
  return stored && JSON.parse(stored.slice(stored.indexOf(" ")));
}

// False when the browser has no room for it.
export function save(key, draft) {
  try {
    if (draft) localStorage.setItem(PREFIX + key, `${Date.now()} ${JSON.stringify(draft)}`);
    else localStorage.removeItem(PREFIX + key);
    return true;
  } catch {
    return false;
  }
}

const isTicked = (control) => control.type === "radio" || control.type === "checkbox";

// The answers to questions, and whatever else a panel has in the form, that differ from how the page came.
export function answers(form) {
  return [...form.elements].flatMap((control) => {
    const { name, value, checked, type } = control;
    if (!name || type === "hidden" || type === "password" || !control.matches("input, select, textarea")) return [];
    if (isTicked(control)) {
      const differs = checked !== control.defaultChecked && (checked || type === "checkbox");
      return differs ? [{ name, value, checked, label: control.labels[0]?.textContent }] : [];
    }
    const initial = control.options ? ([...control.options].find((each) => each.defaultSelected) ?? control.options[0])?.value : control.defaultValue;
    return value === initial ? [] : [{ name, value }];
  });
}

export function restoreAnswers(form, kept) {
  for (const { name, value, checked, label } of kept) {
    const named = [...form.elements].filter((each) => each.name === name);
    const same = named.find((each) => !isTicked(each) || each.value === value);
    if (same) {
      Object.assign(same, isTicked(same) ? { checked } : { value });
    } else if (named[0]?.type === "radio") {
      // A choice that the person had searched for.
      const radio = element("input", { type: "radio", name, value });
      named.at(-1).closest("label").after(element("label", { className: "choice" }, radio, label));
      radio.checked = true;
    }
  }
}
