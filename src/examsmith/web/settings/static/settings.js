// Shows the form of the chosen provider, and follows a download.

import { refresh } from "/static/publishing/refreshing.js";

const POLL_MS = 1000;

const provider = document.getElementById("provider");

function show() {
  const kind = document.querySelector("#kinds :checked")?.value;
  document.getElementById("providers").hidden = kind !== "hosted";
  const chosen = kind === "hosted" ? provider.value : kind;
  for (const form of document.querySelectorAll("form[data-provider]")) form.hidden = form.dataset.provider !== chosen;
}

if (provider) {
  document.addEventListener("change", show);
  show();
}

async function followDownload() {
  await refresh(["download"], (old, next) => !old.isEqualNode(next));
  if (document.querySelector("#download[data-under-way]")) setTimeout(followDownload, POLL_MS);
  else location.reload();
}

if (document.querySelector("#download[data-under-way]")) setTimeout(followDownload, POLL_MS);
