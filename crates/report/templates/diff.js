"use strict";
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const [search, fold, status] = ["search", "fold", "status"].map((id) => document.getElementById(id));
  const tiles = all("[data-filter]");
  const verdict = status.textContent;

  // Case and accents do not count in a search.
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const datasets = all(".dataset").map((section) => {
    const name = section.querySelector("h2 code")?.textContent ?? "";
    const records = all(".record", section).map((card) => {
      const texts = all("summary b, summary small, .remark, tbody th, td", card).map((it) => it.textContent);
      return { card, text: plain([name, ...texts].join("\n")) };
    });
    return { section, records, presentation: section.querySelector(".presentation") };
  });
  const cards = all(".record");
  const isPressed = (tile) => tile.getAttribute("aria-pressed") === "true";

  function update() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    const kinds = tiles.filter(isPressed).map((tile) => tile.dataset.filter);
    const isNarrowed = words.length + kinds.length > 0;
    const isOfKind = (card) =>
      kinds.length === 0 ||
      kinds.includes(card.dataset.op) ||
      (kinds.includes("breaking") && "breaking" in card.dataset);
    for (const { section, records, presentation } of datasets) {
      for (const { card, text } of records) {
        card.hidden = !(isOfKind(card) && words.every((word) => text.includes(word)));
      }
      section.hidden = isNarrowed && records.every(({ card }) => card.hidden);
      if (presentation) presentation.hidden = isNarrowed;
    }
    const shown = cards.filter((card) => !card.hidden).length;
    status.textContent = isNarrowed ? `Showing ${shown} of ${cards.length}` : verdict;
  }

  function labelFold() {
    fold.textContent = cards.every((card) => card.open) ? "Collapse all" : "Expand all";
  }

  search.addEventListener("input", update);
  for (const tile of tiles) {
    tile.addEventListener("click", () => {
      tile.setAttribute("aria-pressed", String(!isPressed(tile)));
      update();
    });
  }
  fold.addEventListener("click", () => {
    const open = fold.textContent === "Expand all";
    for (const card of cards) card.open = open;
    labelFold();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape") {
      search.value = "";
      for (const tile of tiles) tile.setAttribute("aria-pressed", "false");
      update();
    }
  });
  labelFold();
})();
