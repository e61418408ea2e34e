// Progressive enhancement: every page works without JavaScript.
"use strict";

const localTimeFormat = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", year: "numeric",
  hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

function showLocalTimes() {
  for (const time of document.querySelectorAll("time:not([title])")) {
    time.title = time.textContent;
    time.textContent = localTimeFormat.format(new Date(time.dateTime));
  }
}
showLocalTimes();
document.addEventListener("htmx:afterSwap", showLocalTimes);

// The server also rejects a file larger than `data-limit`, but only after the upload.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.limit) return;
  const isTooLarge = [...target.files].some((file) => file.size > Number(target.dataset.limit));
  target.setCustomValidity(isTooLarge ? `The limit is ${target.dataset.limitText}.` : "");
  target.reportValidity();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.submitted || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
  } else if (form.method === "post") {
    // A double click must not consume the quota twice.
    form.dataset.submitted = "yes";
    setTimeout(() => delete form.dataset.submitted, 3000);
  }
});
