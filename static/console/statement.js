import "./files.js";

const form = document.getElementById("statement");

// Other rows have other headers, so the last result goes, and its mapping with it.
for (const [source, other] of [[form.file, form.text], [form.text, form.file]]) {
  source.addEventListener("input", () => {
    other.value = "";
    document.getElementById("result").replaceChildren();
  });
}

// So has another sheet or header row. This runs before HTMX reads the form.
form.addEventListener("change", (event) => {
  event.target.closest("#sheet-options")?.previousElementSibling.replaceChildren();
}, true);
