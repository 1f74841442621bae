// Ties each control that has data-shows to the highlight of the same name, in both directions.
function showPlace(name) {
  document.querySelector(".mark.shown")?.classList.remove("shown");
  const mark = document.getElementById(`mark-${name}`);
  mark?.classList.add("shown");
  mark?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

document.addEventListener("focusin", ({ target }) => {
  if ("shows" in target.dataset) showPlace(target.dataset.shows);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-shows]");
  if (link) {
    event.preventDefault();
    showPlace(link.dataset.shows);
  } else if (event.target.matches(".mark")) {
    const name = event.target.id.slice("mark-".length);
    const controls = document.querySelectorAll(`:is(a, select, input:not([type=radio]))[data-shows="${name}"]`);
    controls[0]?.focus();
  }
});
