// Adds and removes the shares of a bill's line.
document.addEventListener("click", ({ target }) => {
  const row = target.closest(".shares tr");
  if (target.matches("[data-split]")) {
    const share = row.parentElement.appendChild(row.cloneNode(true));
    share.querySelector("[name=amount]").value = "";
    share.previousElementSibling.querySelector("[name=amount]").focus();
  } else if (target.matches("[data-unsplit]")) {
    row.remove();
  } else if (target.matches("[data-fill-down]")) {
    for (const name of target.dataset.fillDown.split(" ")) {
      let above = "";
      for (const input of document.querySelectorAll(`.shares [name=${name}]`)) above = input.value ||= above;
    }
  }
});
