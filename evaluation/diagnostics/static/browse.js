// Search, ordering and paging for the standalone report. Without it, all segments are listed.
const PAGE_SIZE = 25;
const SORT_SIGNS = { gain: -1, loss: 1, position: 0 };
const normalizeForSearch = (text) =>
  text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();

for (const comparison of document.querySelectorAll(".comparison")) {
  const form = comparison.querySelector("form");
  const list = comparison.querySelector(".segments");
  const pagination = comparison.querySelector(".pages");
  const [previousButton, status, nextButton] = pagination.children;
  const segments = [...list.children].map((node) => ({
    node,
    gain: Number(node.dataset.gain),
    position: Number(node.dataset.position),
    texts: [...node.querySelectorAll(".text, .document")].map((element) =>
      normalizeForSearch(element.textContent),
    ),
  }));
  let pageOffset = 0;

  const showPage = (offset) => {
    const query = normalizeForSearch(form.elements.search.value);
    const sign = SORT_SIGNS[form.elements.order.value];
    const matches = segments
      .filter(({ texts }) => !query || texts.some((text) => text.includes(query)))
      .sort((a, b) => sign * (a.gain - b.gain) || a.position - b.position);
    const end = Math.min(offset + PAGE_SIZE, matches.length);
    pageOffset = offset;
    list.replaceChildren(...matches.slice(offset, end).map(({ node }) => node));
    status.value = matches.length
      ? `${offset + 1}–${end} of ${matches.length}`
      : "No segment matches.";
    previousButton.disabled = offset === 0;
    nextButton.disabled = end === matches.length;
  };

  form.addEventListener("input", () => showPage(0));
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of [previousButton, nextButton]) {
    button.addEventListener("click", () => {
      showPage(pageOffset + PAGE_SIZE * Number(button.value));
      form.scrollIntoView();
    });
  }
  showPage(0);
  list.classList.add("paged");
  form.hidden = pagination.hidden = false;
}
