// Elements are built from properties, never from markup, so that a document's text stays text.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function placeAt(target, [left, top, right, bottom]) {
  const percent = (fraction) => `${fraction * 100}%`;
  Object.assign(target.style, {
    left: percent(left),
    top: percent(top),
    width: percent(right - left),
    height: percent(bottom - top),
  });
  return target;
}

// Runs actions[name] for a click on a [data-do=name] within root. A tool never takes the focus from a field.
export function onTools(root, actions) {
  root.addEventListener("mousedown", (event) => event.target.closest(".tool") && event.preventDefault());
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-do]");
    if (button) actions[button.dataset.do]?.(button);
  });
}

export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

// Whether the edit that is about to happen replaces all of an input's text.
export function replacesAll(input) {
  return input.value !== "" && input.selectionStart === 0 && input.selectionEnd === input.value.length;
}

export function reveal(control) {
  const folded = control.closest("details");
  if (folded) folded.open = true;
  control.focus();
}

// The theme keeps the page hidden until its own script has run, and a hidden control cannot take the focus.
export function whenShown(action) {
  if (!document.documentElement.hasAttribute("x-cloak")) return action();
  document.addEventListener("alpine:initialized", action);
}
