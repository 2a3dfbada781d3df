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

  const failuresOf = (link) => link && document.getElementById(link.hash.slice(1));
  const entries = [...table.tBodies[0].rows].map((row) => ({
    row,
    failures: failuresOf(row.querySelector("a")),
    text: fold([...row.querySelectorAll(".name, .chip b, .note")].map((part) => part.textContent).join(" ")),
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

  const filter = () => {
    const words = fold(search.value).split(/\s+/);
    for (const { row, failures, text } of entries) {
      row.hidden = !words.every((word) => text.includes(word));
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
  search.oninput = filter;
  search.parentElement.hidden = false;
  filter();
}
