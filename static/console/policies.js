// Whoever changes a value means to set it.
document.addEventListener("input", ({ target }) => {
  if (target.closest(".option .value")) target.closest(".option").querySelector("[name=set]").checked = true;
});
