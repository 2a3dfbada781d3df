// Sorts and filters the table of scores. The block keeps its names apart from the player's.
{
  const table = document.querySelector("#scores table");
  const headers = [...table.tHead.rows[0].cells];
  const search = document.getElementById("search");
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  // Unicode does not take these letters apart into a plain letter and an accent.
  const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ" };
  const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "")
    .replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);
  // Apostrophes come in several shapes, and course sites drop them from the names of files.
  const wordsOf = (text) => fold(text.replace(/['’‘ʼ`´]/g, "")).split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  const wordsIn = (row, selector) => [...row.querySelectorAll(selector)].flatMap((part) => wordsOf(part.textContent));

  const failuresOf = (link) => link && document.getElementById(link.hash.slice(1));
  const entries = [...table.tBodies[0].rows].map((row) => ({
    row,
    failures: failuresOf(row.querySelector("a")),
    name: wordsIn(row, ".name").join(" "),
    others: new Set(wordsIn(row, ".chip b, .note")),
  }));

  const compare = (a, b) => "value" in a.dataset
    ? a.dataset.value - b.dataset.value
    : collator.compare(a.textContent, b.textContent);

  const sortBy = (header) => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const column = header.cellIndex;
    const rows = entries.map(({ row }) => row);
    table.tBodies[0].append(...rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  };

  // A part of a name is enough, but a verdict or a note takes whole words, so that Long is no `longer`.
  const filter = () => {
    const words = wordsOf(search.value);
    for (const { row, failures, name, others } of entries) {
      row.hidden = !words.every((word) => name.includes(word) || others.has(word));
      if (failures) failures.hidden = row.hidden;
    }
    const shown = entries.filter(({ row }) => !row.hidden).length;
    document.getElementById("shown").value = `${shown} of ${entries.length} shown`;
  };

  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.onclick = () => sortBy(header);
  }
  table.onclick = ({ target }) => {
    const failures = failuresOf(target.closest("a"));
    if (failures) failures.open = true;
  };
  // The filter is kept in the browser's history, so that it is still there after going back.
  const remember = () => history.replaceState({ filter: search.value }, "");
  search.oninput = () => {
    filter();
    remember();
  };
  addEventListener("hashchange", remember);
  addEventListener("pageshow", () => {
    search.value = history.state?.filter ?? search.value;
    filter();
  });
  // Paper cannot be clicked open.
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("details:not([open])")];
    for (const details of opened) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of opened) details.open = false;
  });
  search.parentElement.hidden = false;
  filter();
}
