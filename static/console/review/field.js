// A field with one value: what is typed in it, where the person pointed for it, and its runners-up.
import { element, replacesAll, reveal } from "./dom.js";

export class Field {
  pointed = null;

  constructor(root, { pages, server, changed }) {
    Object.assign(this, { root, pages, server, tell: changed });
    this.name = root.dataset.field;
    this.control = root.querySelector("[data-control]");
    this.stored = this.control.value;
    this.storedLabel = this.control.selectedOptions?.[0]?.text ?? this.stored;
    this.storedPlace = pages.placeOf(this.name);
    this.others = root.querySelector(".runners-up");
    // Mending a misread letter keeps the place that was pointed at. Typing another value does not.
    this.control.addEventListener("beforeinput", () => replacesAll(this.control) && (this.pointed = null));
    this.control.addEventListener("input", () => this.set(this.control.value, this.control.value ? this.pointed : null));
    this.control.addEventListener("keydown", (event) => this.#cycle(event));
    this.others.addEventListener("mousedown", (event) => event.preventDefault());
    this.others.addEventListener("click", ({ target }) => "use" in target.dataset && this.#use(target));
    this.others.addEventListener("mouseover", ({ target }) => target.dataset.mark && pages.show(target.dataset.mark));
    this.others.addEventListener("mouseleave", () => pages.show(document.activeElement.dataset.shows ?? this.name));
  }

  get isChanged() {
    return this.control.value !== this.stored || this.pointed !== null;
  }

  get entry() {
    return { value: this.control.value, place: this.pointed };
  }

  restore({ value, place }) {
    this.set(value, place);
    const folded = this.root.closest("details");
    if (folded) folded.open = true;
  }

  set(value, pointed = null) {
    if (this.control.value !== value) this.control.value = value;
    this.pointed = pointed;
    this.root.classList.toggle("pointed", pointed !== null);
    const place = pointed ?? (value ? this.storedPlace : null);
    this.pages.update(this.name, { place });
    this.root.querySelector(".was")?.remove();
    if (this.isChanged) this.others.before(this.#was());
    this.tell(this);
  }

  focus(mark = this.name) {
    reveal(this.control);
    const other = this.others.querySelector(`[data-mark="${mark}"]`);
    if (other) this.#use(other);
  }

  get place() {
    return this.pages.placeOf(this.name);
  }

  async take(place) {
    this.focus();
    if (!this.control.matches("input")) return;
    const found = await this.server.ask("point", { asked: { field: this.name, place } });
    if (!found || (!found.values.length && place[1][0] === place[1][2])) return;
    this.others.querySelectorAll(".offered").forEach((each) => each.remove());
    if (found.values.length > 1) return this.#offer(found);
    this.set(found.values[0] ?? "", found.place);
  }

  // What is printed could mean more than one value, so none is filled in.
  #offer({ values, place }) {
    this.pages.hint("That reads in more than one way. Choose with ↓");
    const buttons = values.map((value) => element("button", { type: "button", tabIndex: -1, className: "offered", place }, value));
    buttons.forEach((button) => (button.dataset.use = button.textContent));
    this.others.prepend(...buttons);
  }

  #use(button) {
    this.set(button.dataset.use, button.place ?? (button.dataset.mark && this.pages.placeOf(button.dataset.mark)) ?? null);
    this.control.focus();
    this.pages.show(this.name);
  }

  #cycle(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const buttons = [...this.others.children];
    if (!by || !buttons.length || !this.control.matches("input")) return;
    event.preventDefault();
    const at = buttons.findIndex((each) => each.dataset.use === this.control.value) + 1;
    const next = buttons[((at + by + buttons.length + 1) % (buttons.length + 1)) - 1];
    if (next) this.#use(next);
    else this.#undo();
  }

  #undo() {
    this.set(this.stored);
    this.control.focus();
    this.pages.show(this.name);
  }

  #was() {
    const undo = element("button", { type: "button", className: "link", tabIndex: -1, onclick: () => this.#undo() }, "Undo");
    undo.dataset.key = "Alt+Z";
    const said = this.control.value === this.stored ? "Taken from another place" : `Was ${this.storedLabel || "empty"}`;
    return element("p", { className: "was" }, `${said} · `, undo);
  }
}
