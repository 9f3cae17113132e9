// Filling a shortfall, a question a request. The server keeps each, so stopping or leaving loses none.

import { Problem } from "../shell/requests.js";
import { piece, post, refresh } from "./cards.js";

const place = document.getElementById("filling");
let isStopped = false;

export async function fill() {
  if (place.querySelector(".waiting")) return;
  isStopped = false;
  const waiting = piece("waiting-fill");
  place.replaceChildren(waiting);
  place.focus();
  let answer = { so_far: {} };
  let failure = "";
  try {
    while (!answer.is_over && !isStopped) {
      answer = await post("/shortfall", answer.so_far);
      await refresh();
      waiting.querySelector("[data-text]").textContent = answer.progress;
    }
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    failure = problem.message;
  } finally {
    const line = piece("filled");
    line.classList.toggle("bad", Boolean(failure));
    line.querySelector("[data-text]").textContent = `${answer.outcome ?? ""} ${failure}`.trim();
    if (place.contains(document.activeElement)) place.focus({ preventScroll: true });
    place.replaceChildren(line);
  }
}

/** The question that is being written has been paid for, so it is waited for. */
export function stopFilling(_card, button) {
  isStopped = true;
  button.ariaDisabled = true;
  button.textContent = button.dataset.stopping;
}

export const closeFilled = () => place.replaceChildren();

// The button on a job's page asks for it. A mark in the address would let any link start a paid model.
if (sessionStorage.getItem("fill") === location.pathname) {
  sessionStorage.removeItem("fill");
  fill();
}
