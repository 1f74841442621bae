// Enter confirms whatever asks for attention and moves on. After the last one it reaches the submit button.
import { reveal } from "./dom.js";

export class Walk {
  // `moved(stop)` hears of each confirmation.
  constructor(form, moved = () => {}) {
    Object.assign(this, { form, moved });
    form.addEventListener("keydown", (event) => this.#press(event));
  }

  get stops() {
    return [...this.form.querySelectorAll("[data-stop]")];
  }

  get open() {
    return this.stops.filter((each) => !each.classList.contains("confirmed"));
  }

  controlOf(stop) {
    const found = (selector) => stop.querySelector(selector);
    return found("[data-control]") ?? found(":checked[type=radio]") ?? found("select, input:not([type=hidden]), a, button");
  }

  goTo(stop) {
    if (stop && !this.controlOf(stop)) stop.tabIndex = -1;
    const control = stop ? (this.controlOf(stop) ?? stop) : this.form.querySelector("#submit");
    if (!control) return;
    reveal(control);
    control.select?.();
    stop?.scrollIntoView({ block: "nearest" });
  }

  onward() {
    this.goTo(this.open[0]);
  }

  #press(event) {
    const { target } = event;
    if (event.key !== "Enter" || event.isComposing || event.defaultPrevented) return;
    // A key that is held down must not confirm values that nobody has looked at.
    if (event.repeat) return event.preventDefault();
    const stop = target.closest("[data-stop]");
    if (event.shiftKey && !target.matches("textarea")) {
      event.preventDefault();
      const { stops } = this;
      return this.goTo(stops.at(stop ? Math.max(stops.indexOf(stop) - 1, 0) : -1));
    }
    if (target.matches("button, summary, a, textarea")) return;
    event.preventDefault();
    if (target.matches("[form=none]")) return target.dispatchEvent(new Event("change"));
    if (target.ariaInvalid === "true" || stop?.querySelector("[type=radio]")?.reportValidity() === false) return;
    stop?.classList.add("confirmed");
    this.moved(stop);
    this.onward();
  }
}
