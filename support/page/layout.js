// Fits tables to the window, and colours differences.

// A table that is too wide is set tighter, or else becomes a list, in which each cell carries its column's heading.
function fitTables() {
  for (const table of document.querySelectorAll("table")) {
    const fits = () => table.offsetWidth <= table.parentElement.clientWidth;
    table.classList.remove("tight", "stacked");
    if (fits()) continue;
    table.classList.add("tight");
    if (fits()) continue;
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
    table.classList.replace("tight", "stacked");
  }
}
fitTables();
addEventListener("resize", fitTables);

for (const detail of document.querySelectorAll("pre.detail")) {
  const line = (text) => {
    const className = { "- ": "bad", "+ ": "good" }[text.slice(0, 2)] ?? "";
    return Object.assign(document.createElement("span"), { textContent: `${text}\n`, className });
  };
  detail.replaceChildren(...detail.textContent.split("\n").map(line));
}
