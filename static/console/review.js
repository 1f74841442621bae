// Starts the review screen, and each one that takes its place. A page that only asks a question gets the Enter walk.
import { Desk } from "./review/desk.js";
import { whenShown } from "./review/dom.js";
import { Walk } from "./review/walk.js";

let desk;

function start(arrival) {
  desk = new Desk();
  desk.start(arrival);
}

whenShown(() => {
  if (document.getElementById("review-state")) return start();
  const walk = new Walk(document.getElementById("review"));
  if (walk.stops.length) walk.onward();
});
document.addEventListener("review:arrived", ({ detail }) => start(detail));
addEventListener("beforeunload", (event) => desk && !desk.keep() && event.preventDefault());
addEventListener("pagehide", () => desk?.keep());
