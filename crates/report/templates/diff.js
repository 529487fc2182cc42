"use strict";
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const [search, fold, status] = ["search", "fold", "status"].map((id) => document.getElementById(id));
  const tiles = all("[data-filter]");
  const verdict = status.textContent;

  // Case and accents do not count in a search.
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const textOf = (root, selector) => all(selector, root).map((part) => part.textContent).join("\n");
  const isPressed = (tile) => tile.getAttribute("aria-pressed") === "true";
  const cards = all(".record, .bundle, .members");

  // With more matches than this, a folded list stays folded, since nobody would read them all.
  const FEW_MATCHES = 200;

  // Reading the text of thousands of records takes a moment, so it waits for the first search.
  let index;
  function readDataset(section, position) {
    const name = section.querySelector("h2 code")?.textContent ?? "";
    const shared = new Map(
      all(".group", section).map((group) => [group, textOf(group, ":scope > p, :scope > table tbody :is(th, td)")]),
    );
    const records = all("[data-record]", section).map((element) => {
      const own = textOf(element, "b, small, .remark, pre, tbody th, td");
      const text = plain([name, own, shared.get(element.closest(".group")) ?? ""].join("\n"));
      return { element, text, id: `${position} ${element.dataset.record}` };
    });
    return { section, records, lists: all(".bundle, .members", section) };
  }

  function update() {
    index ??= all(".dataset").map(readDataset);
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    const kinds = tiles.filter(isPressed).map((tile) => tile.dataset.filter);
    const isNarrowed = words.length + kinds.length > 0;
    const isOfKind = ({ dataset }) =>
      kinds.length === 0 || kinds.includes(dataset.op) || (kinds.includes("breaking") && "breaking" in dataset);
    // A record may be in several groups, and counts once.
    const [every, shown] = [new Set(), new Set()];
    for (const { section, records, lists } of index) {
      for (const { element, text, id } of records) {
        const matches = isOfKind(element) && words.every((word) => text.includes(word));
        if (element.hidden === matches) element.hidden = !matches;
        every.add(id);
        if (matches) shown.add(id);
      }
      for (const list of lists) {
        const matches = list.querySelectorAll("[data-record]:not([hidden])").length;
        (list.closest(".group") ?? list).hidden = matches === 0;
        list.open = isNarrowed && matches <= FEW_MATCHES;
      }
      section.hidden = isNarrowed && records.every(({ element }) => element.hidden);
      section.querySelector(".presentation")?.toggleAttribute("hidden", isNarrowed);
    }
    for (const notice of all(".notice")) notice.hidden = words.length > 0;
    status.textContent = isNarrowed ? `Showing ${shown.size} of ${every.size}` : verdict;
  }

  function clear() {
    search.value = "";
    for (const tile of tiles) tile.setAttribute("aria-pressed", "false");
    update();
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
      clear();
    }
  });
  // A search may have hidden the target, and in a frame a bare link would leave the page.
  for (const link of all("a[href^='#']")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const target = document.getElementById(link.hash.slice(1));
      if (target.hidden) clear();
      target.scrollIntoView();
    });
  }
  labelFold();
})();
