// What was typed or ticked outlasts a reload. The material does so by the address, and going back is the browser's job.

const KEY = "new-exam";

const fieldsOf = (form) =>
  [...form.querySelectorAll(":is(input, select, textarea)[name]:not([type=hidden], #sources *)")];
const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const nameOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);

function restore(form, typed) {
  for (const field of fieldsOf(form).filter((field) => nameOf(field) in typed)) {
    const value = typed[nameOf(field)];
    if (!isTick(field)) field.value = value;
    else if (field.checked !== value) {
      field.checked = value;
      field.dispatchEvent(new Event("change", { bubbles: true }));
    }
  }
}

export function keepThroughReload(form) {
  try {
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    if (isReload) restore(form, JSON.parse(sessionStorage.getItem(KEY)) ?? {});
  } catch {
    return; // The browser may forbid all storage.
  }
  addEventListener("pagehide", () => {
    const typed = fieldsOf(form).map((field) => [nameOf(field), isTick(field) ? field.checked : field.value]);
    sessionStorage.setItem(KEY, JSON.stringify(Object.fromEntries(typed)));
  });
}
