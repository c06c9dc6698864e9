"use strict";

function element(tag, text, parent, className = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  if (className) made.className = className;
  parent.append(made);
  return made;
}

function storedData(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const descending = header.getAttribute("aria-sort") === "ascending";
  const numeric = header.classList.contains("number");
  const key = (row) => {
    const cell = row.cells[header.cellIndex];
    if (!numeric) return cell.textContent;
    const value = Number(cell.dataset.value);
    return Number.isNaN(value) ? -Number.MAX_VALUE : value;
  };
  const order = (a, b) => (numeric ? a - b : a.localeCompare(b, "en", { numeric: true }));
  const rows = [...body.rows].sort((a, b) => order(key(a), key(b)) * (descending ? -1 : 1));
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
  body.append(...rows);
}

// A phone hides scroll bars, so a box says when it holds more than it shows.
const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const box = target.closest(".scroll");
    if (box?.clientWidth) box.previousElementSibling.hidden = box.scrollWidth <= box.clientWidth + 1;
  }
});

const PROSE = { characters: 40, ems: 11 }; // a longer text is prose, whose column is at least that wide
const PRINTED_EMS = 95; // what a page of A4 holds at a size that can still be read
const ruler = document.createElement("canvas").getContext("2d");

// The least width of a column in which no word or number is broken, in ems.
function fitColumn([header, ...cells]) {
  const texts = cells.map((cell) => cell.textContent);
  const isProse = texts.some((text) => text.length > PROSE.characters && text.includes(" "));
  for (const cell of cells) {
    cell.dataset.column = header.textContent;
    cell.classList.add(isProse ? "prose" : "whole");
  }
  const widest = (parts, weight) => {
    ruler.font = `${weight} 100px ${getComputedStyle(document.body).fontFamily}`;
    const longest = [...new Set(parts)].sort((a, b) => b.length - a.length).slice(0, 10);
    return Math.max(0, ...longest.map((part) => ruler.measureText(part).width / 100));
  };
  const unbroken = isProse ? texts.flatMap((text) => text.split(" ")) : texts;
  return Math.max(widest(header.textContent.split(" "), 700), widest(unbroken, 400), isProse ? PROSE.ems : 0);
}

// Makes tables sortable, and gives the style sheet what it needs to scale them or stack their cells.
function fitTables(part) {
  for (const header of part.querySelectorAll(".sortable th")) header.addEventListener("click", () => sortBy(header));
  for (const table of part.querySelectorAll(".rows")) {
    const rows = [...table.rows];
    const columns = [...rows[0].cells].map((_, column) => rows.map((row) => row.cells[column]));
    // With padding, and some room since only the longest texts are measured.
    const ems = 1.03 * columns.reduce((sum, cells) => sum + fitColumn(cells) + 0.9, 0);
    table.style.setProperty("--ems", ems.toFixed(1));
    table.classList.toggle("too-wide", ems > PRINTED_EMS);
  }
  for (const box of part.querySelectorAll(".scroll")) {
    const hint = element("p", "Scroll sideways for more →", part, "sideways");
    hint.hidden = true;
    box.before(hint);
    overflows.observe(box);
    overflows.observe(box.firstElementChild);
  }
}
