// Posts to the work item. Whatever goes wrong is said in the notice, and the caller gets null.
import { element } from "./dom.js";
import { passed } from "./queue.js";

const KEPT = "What you typed is kept.";

export class Server {
  #pending = new Set();

  constructor(form, url, notice) {
    Object.assign(this, { form, url, notice });
  }

  // Settles once everything that was asked has been answered and acted on.
  async idle() {
    while (this.#pending.size) await Promise.all(this.#pending);
    await new Promise((resolve) => setTimeout(resolve));
  }

  ask(question, parts) {
    const asking = this.json(`ask/${question}/`, parts);
    if (question !== "check") this.#pending.add(asking);
    return asking.finally(() => this.#pending.delete(asking));
  }

  async json(path, parts, body) {
    const answer = await (await this.post(path, parts, body))?.json();
    if (!answer?.error) return answer ?? null;
    this.notice.say("error", answer.error);
    return null;
  }

  async post(path, parts, body = new FormData()) {
    body.set("csrfmiddlewaretoken", this.form.csrfmiddlewaretoken.value);
    for (const [name, part] of Object.entries(parts)) body.set(name, typeof part === "object" ? JSON.stringify(part) : part);
    const response = await fetch(this.url + path, { method: "POST", body, headers: passed(), redirect: "manual" }).catch(() => null);
    if (response?.ok) {
      this.notice.clear("lost");
      return response;
    }
    if (response?.type === "opaqueredirect" || response?.status === 403) {
      this.notice.say("lost", `Your sign-in has expired. ${KEPT} `, element("a", { href: this.url }, "Sign in again"));
    } else {
      this.notice.say("lost", `${response ? "The server could not do that" : "The server cannot be reached"}. ${KEPT} Try again.`);
    }
    return null;
  }
}
