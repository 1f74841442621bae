// The theme answers any file's change by looking for a widget of its own, so the event stops here.
document.addEventListener("change", (event) => {
  if (event.target.type !== "file") return;
  event.stopPropagation();
  if ("sends" in event.target.dataset) event.target.form.requestSubmit();
}, true);
