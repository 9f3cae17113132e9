// Reviewing short answers without leaving the keyboard, while suggestions arrive.

import { refresh } from "/static/publishing/refreshing.js";

const suggesting = document.getElementById("suggesting");

/** Unlike a press of the button, this does not ask again about what the model failed on. */
function askForSuggestions() {
  suggesting.requestSubmit(suggesting.querySelector("[data-go-on]"));
}

function goOnFrom(answer) {
  const waiting = [...document.querySelectorAll(".answer [data-unreviewed]")].filter((field) => !answer.contains(field));
  const follows = (field) => answer.compareDocumentPosition(field) & Node.DOCUMENT_POSITION_FOLLOWING;
  const next = waiting.find(follows) ?? waiting[0];
  next?.focus({ preventScroll: true });
  next?.closest(".answer").scrollIntoView({ block: "nearest" });
}

document.addEventListener("sent", async ({ target, detail }) => {
  const answer = target.closest(".answer");
  // The teacher may have moved on already, and may be typing there.
  const movedOn = document.activeElement.matches("input") && !answer?.contains(document.activeElement);
  if (answer?.querySelector("[data-unreviewed]") && !movedOn) goOnFrom(answer);
  if (target !== suggesting) return;
  const parts = [...document.querySelectorAll("[data-advice]")].map((part) => part.id);
  await refresh(parts, (old, next) => !old.isEqualNode(next));
  if (detail.left) askForSuggestions();
  else if (!document.getElementById("unsuggested")) suggesting.remove();
});

// By the second click of a double click, another answer's button may have moved under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-refresh] button")) event.preventDefault();
});

if (suggesting?.hasAttribute("data-at-once")) askForSuggestions();
