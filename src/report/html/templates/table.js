"use strict";
// Sorts and searches the table of students. Without scripts the table is still all there.
const table = document.getElementById("students");
const body = table.tBodies[0];
const rows = Array.from(body.rows);
const headers = Array.from(table.tHead.rows[0].cells);
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const numeric = "numeric" in header.dataset;
  const keyed = rows.map((row) => {
    const text = row.cells[header.cellIndex].textContent;
    // No score sorts below a zero.
    return { row, key: numeric ? (isNaN(parseFloat(text)) ? -1e18 : parseFloat(text)) : text };
  });
  keyed.sort((a, b) => sign * (numeric ? a.key - b.key : collator.compare(a.key, b.key)));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}
for (const header of headers) header.addEventListener("click", () => sortBy(header));

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const haystacks = rows.map((row) => fold(`${row.cells[0].textContent} ${row.cells[1].textContent}`));
const shown = document.getElementById("shown");
const everyone = shown.textContent;
document.getElementById("search").addEventListener("input", (event) => {
  const words = fold(event.target.value).split(/\s+/);
  rows.forEach((row, index) => (row.hidden = !words.every((word) => haystacks[index].includes(word))));
  const found = rows.filter((row) => !row.hidden).length;
  shown.textContent = found === rows.length ? everyone : `${found} of ${everyone}`;
});
