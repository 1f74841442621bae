// Writes the server's verdict on the typed values under the fields that it concerns.
import { element } from "./dom.js";

export function show(fields, { errors, problems, understood, wrong_rows: wrongRows }) {
  const asking = (field) => "stop" in field.root.dataset || field.isChanged;
  // A sum names several fields. It is said at those being worked on, or else once.
  const said = new Set(fields.filter(asking).flatMap((field) => problems[field.name] ?? []));
  for (const field of fields) {
    const { name, root, control } = field;
    const sentences = (problems[name] ?? []).filter((each) => asking(field) || (!said.has(each) && said.add(each)));
    const line = (className, text) => element("p", { className }, text);
    root.querySelector(".checked").replaceChildren(
      ...(errors[name] ? [line("error", errors[name])] : sentences.map((each) => line("reason", each))),
      ...(understood[name] ? [line("understood", `Taken as ${understood[name]}`)] : []),
    );
    if (control.matches("input, select")) control.ariaInvalid = errors[name] ? "true" : null;
    field.markWrong?.(wrongRows[name] ?? []);
  }
}

export function summary({ errors, problems }) {
  if (Object.keys(errors).length) return ["error", "A value cannot be read"];
  return Object.keys(problems).length ? ["reason", "Values disagree"] : ["", ""];
}
