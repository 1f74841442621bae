// Sends dropped or chosen files one at a time. A single file opens as soon as it is stored.
const form = document.getElementById("upload");

function send(file, bar) {
  if (file.size > Number(form.dataset.maxBytes)) return { error: form.dataset.tooLarge };
  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.csrfmiddlewaretoken.value);
  body.append("file", file);
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "json";
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.onloadend = () => resolve(request.response ?? { error: "It was not stored. Reload and try again." });
    request.send(body);
  });
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

async function upload(files) {
  const rows = files.map((file) => {
    const row = element("li");
    row.append(element("span", { textContent: file.name }), element("progress", { value: 0 }));
    document.getElementById("uploads").append(row);
    return row;
  });
  for (const [index, file] of files.entries()) {
    const bar = rows[index].lastChild;
    const answer = await send(file, bar);
    if (answer.error) {
      bar.replaceWith(element("span", { className: "error", textContent: answer.error }));
    } else if (!answer.new) {
      bar.replaceWith(element("a", { className: "link", href: answer.url, textContent: "Received before" }));
    } else if (document.querySelectorAll("#uploads li").length === 1 && files.length === 1) {
      location.assign(answer.url);
    } else {
      rows[index].remove();
      document.body.dispatchEvent(new Event("uploaded"));
    }
  }
}

if (form) {
  form.file.addEventListener("change", (event) => {
    event.stopImmediatePropagation(); // The theme's own handler expects its own widget around the input.
    upload([...form.file.files]);
    form.file.value = "";
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("dragging");
    upload([...event.dataTransfer.files]);
  });
}
