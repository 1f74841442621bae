// The one line of news above the fields.
import { element } from "./dom.js";

export class Notice {
  constructor(root) {
    this.root = root;
  }

  // `kind` is error, lost (the connection or the sign-in), changed (by a colleague) or done.
  say(kind, ...content) {
    this.root.replaceChildren(element("div", { className: `notice ${kind}` }, ...content));
  }

  list(kind, heading, sentences) {
    this.say(kind, element("b", {}, heading), element("ul", {}, ...sentences.map((each) => element("li", {}, each))));
  }

  clear(kind) {
    this.root.querySelector(`.${kind}`)?.remove();
  }
}
