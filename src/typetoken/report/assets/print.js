// Paper cannot be clicked, so what is folded away is printed too; of a long table, its first rows.
const ROWS_PRINTED_WHOLE = 30; // the style sheet keeps 20 of a longer one
const unfolded = [];
addEventListener("beforeprint", () => {
  for (const part of document.querySelectorAll("details:not([open])")) {
    part.open = true;
    part.classList.toggle("abridged", part.querySelectorAll(":scope > .scroll tbody tr").length > ROWS_PRINTED_WHOLE);
    unfolded.push(part);
  }
});
addEventListener("afterprint", () => {
  for (const part of unfolded.splice(0)) {
    part.open = false;
    part.classList.remove("abridged");
  }
});
