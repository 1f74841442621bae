// Enter confirms whatever asks for attention and moves on. After the last one it reaches the submit button.
const form = document.getElementById("review");
const stops = [...form.querySelectorAll("[data-stop]")];

function focusNext() {
  const stop = stops.find((each) => !each.classList.contains("confirmed"));
  const control = stop
    ? stop.querySelector(":checked[type=radio]") ?? stop.querySelector("[tabindex], select, input:not([type=hidden])")
    : document.getElementById("submit");
  control?.focus();
  control?.select?.();
}

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  // A key that is held down must not confirm values that nobody has looked at.
  if (event.repeat) return event.preventDefault();
  if (event.target.matches("button, summary, a")) return;
  event.preventDefault();
  const stop = event.target.closest("[data-stop]");
  if (event.target.type === "search") return;
  if (stop?.querySelector("[type=radio]")?.reportValidity() === false) return;
  stop?.classList.add("confirmed");
  focusNext();
});

form.addEventListener("click", ({ target }) => {
  if ("use" in target.dataset) {
    const control = target.closest(".field").querySelector("input, select");
    control.value = target.dataset.use;
    control.focus();
  } else if ("removeRow" in target.dataset) {
    target.closest("tr").remove();
  } else if ("addRow" in target.dataset) {
    const rows = target.parentElement.querySelector("tbody");
    rows.append(target.parentElement.querySelector("template").content.cloneNode(true));
    rows.lastElementChild.querySelector("input").focus();
  }
});

// The theme keeps the page hidden until its own script has run, and a hidden control cannot take the focus.
if (stops.length) {
  if (document.documentElement.hasAttribute("x-cloak")) {
    document.addEventListener("alpine:initialized", focusNext);
  } else {
    focusNext();
  }
}
