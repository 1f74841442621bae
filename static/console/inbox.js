// Selection, and live updates that never move a row while someone is pointing at or working with the list.
const bulk = document.getElementById("bulk");
const filters = document.getElementById("filters");
const boxes = () => [...document.querySelectorAll("#rows [name=item]")];
const inUse = () => document.querySelector("#rows tbody:is(:hover, :has(:checked, :focus-visible))");
let behind = false;

function updateInPlace(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  document.getElementById("tabs").replaceWith(fresh.getElementById("tabs"));
  for (const row of document.querySelectorAll("#rows tbody tr")) {
    const now = fresh.getElementById(row.id);
    row.classList.toggle("gone", !now);
    // Its height is pinned, because a longer text in this row would push down the rows below.
    row.style.setProperty("--pinned", `${row.getBoundingClientRect().height}px`);
    [...(now?.cells ?? [])].forEach((cell, index) => {
      const shown = row.cells[index];
      if (shown.matches(".pick, :focus-within") || shown.textContent === cell.textContent) return;
      const clipped = Object.assign(document.createElement("div"), { className: "clipped" });
      clipped.append(...cell.childNodes);
      shown.replaceChildren(clipped);
    });
  }
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "rows" || !detail.shouldSwap) return;
  behind = Boolean(inUse());
  if (behind) {
    detail.shouldSwap = false;
    updateInPlace(detail.serverResponse);
  }
});

document.addEventListener("pointerover", () => {
  if (behind && !inUse()) {
    behind = false;
    document.body.dispatchEvent(new Event("refresh"));
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.form === filters) return filters.submit();
  if (target.id === "pick-all") boxes().forEach((box) => (box.checked = target.checked));
  if (!target.closest(".pick")) return;
  const count = boxes().filter((box) => box.checked).length;
  document.getElementById("selected").textContent = `${count} selected`;
  bulk.hidden = !count;
  filters.hidden = Boolean(count);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input:not([type=checkbox]), select") || event.ctrlKey || event.metaKey) return;
  const rows = [...document.querySelectorAll("#rows tbody tr")];
  const row = event.target.closest("#rows tbody tr");
  const step = { j: 1, k: -1 }[event.key];
  if (step) rows[rows.indexOf(row) + step]?.querySelector(".opens").focus();
  if (event.key === "x") row?.querySelector("[name=item]")?.click();
});
