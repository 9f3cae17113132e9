// Having untested keys tested, a question a request. The server says which can be, and which need no asking.

import { Problem } from "../shell/requests.js";
import { cardOf, cards, complain, piece, post, refresh, review } from "./cards.js";

const HOSTED_AT_ONCE = 3;
const place = document.getElementById("testing");
const listed = (name) => JSON.parse(review.querySelector("[data-part=standing]").dataset[name]);
const versionOf = (id) => `${id} ${cardOf(id)?.dataset.version}`;

const edited = new Set();
const pressed = new Set();
const underWay = new Map();
// Whatever comes of it, each version is sent once unless the teacher asks again.
const tried = new Set();
let isStopped = false;
let failure = "";
let done = 0;

export function testAll() {
  isStopped = false;
  failure = "";
  for (const id of listed("testable")) {
    if (underWay.has(id)) continue;
    pressed.add(id);
    tried.delete(versionOf(id));
  }
  carryOn();
  place.focus({ preventScroll: true });
}

export function testEdited({ dataset: { id } }) {
  if (!listed("testable").includes(id)) return;
  edited.add(id);
  if (underWay.get(id) !== versionOf(id)) tried.delete(versionOf(id));
  carryOn();
}

/** The keys that are being tested are waited for. */
export function stopTesting() {
  isStopped = true;
  edited.clear();
  pressed.clear();
  carryOn();
}

function waiting() {
  const testable = listed("testable");
  for (const asked of [edited, pressed]) for (const id of asked) if (!testable.includes(id)) asked.delete(id);
  const wanted = new Set([...edited, ...pressed, ...(isStopped ? [] : listed("automatic"))]);
  return [...wanted].filter((id) => !underWay.has(id) && !tried.has(versionOf(id)));
}

function carryOn() {
  const most = "local" in review.querySelector("[data-part=standing]").dataset ? 1 : HOSTED_AT_ONCE;
  for (const id of waiting().slice(0, Math.max(0, most - underWay.size))) test(id);
  markEdited();
  show();
}

async function test(id) {
  underWay.set(id, versionOf(id));
  tried.add(versionOf(id));
  pressed.delete(id);
  try {
    await post(`/questions/${id}/solve`, { queued: true });
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    // One that was deleted meanwhile is no failure. Any other would most likely fail, and be paid for, every time.
    if (problem.status !== 404) {
      failure = problem.message;
      if (edited.has(id)) complain(problem);
      stopTesting();
    }
  } finally {
    await refresh();
    if (tried.has(versionOf(id))) edited.delete(id);
    underWay.delete(id);
    done += 1;
    carryOn();
  }
}

/** On the other cards a note would move the page under the teacher's hand. */
function markEdited() {
  for (const card of cards()) {
    const note = card.querySelector("[data-queued]");
    if (!edited.has(card.dataset.id)) note?.remove();
    else if (!note) card.querySelector("[data-work]").appendChild(piece("waiting-solve")).dataset.queued = "yes";
  }
}

function show() {
  if (underWay.size) {
    if (!place.querySelector(".waiting")) place.replaceChildren(piece("waiting-keys"));
    const line = place.querySelector("[data-text]");
    const left = waiting().length;
    const text = line.dataset.text.replace("{done}", done).replace("{total}", done + underWay.size + left);
    if (line.textContent !== text) line.textContent = text;
    place.querySelector("button").ariaDisabled = isStopped && !left;
  } else if (done) {
    const line = piece("testing-failed");
    line.textContent = `${line.dataset.text} ${failure}`;
    place.replaceChildren(...(failure ? [line] : []));
    done = 0;
    failure = "";
  }
}

review.addEventListener("refreshed", carryOn);
carryOn();
