// The address alone decides what is shown, so Back, reload and a copied link all work.
const [report, wordPage] = ["report", "word"].map((id) => document.getElementById(id));
const [wordData, quotations, grids] = ["words-data", "quotations", "explorer-data"].map(storedData);
fitTables(report);
const index = wordData && wordIndex(wordData);
const showWord = index && wordPages(wordData, quotations, index, wordPage);
if (index) offerWords(index);
const showGrid = grids && exploreGrids(grids);
const reportTitle = document.title;
const linksInSight = () => [...(report.hidden ? wordPage : report).querySelectorAll("a")];

function follow() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const typed = index && asked.get("word")?.normalize("NFC");
  const word = typed && (index.resolve(typed) ?? typed);
  if (word !== typed) history.replaceState(history.state, "", addressOf(word));
  [report.hidden, wordPage.hidden] = [Boolean(word), !word];
  document.title = word ? `${printed(word)} · ${reportTitle}` : reportTitle;
  if (word) showWord(word, typed);
  else showGrid?.(asked);

  if (history.state) {
    linksInSight()[history.state.link]?.focus({ preventScroll: true });
    scrollTo(0, history.state.scroll);
  } else if (word) {
    wordPage.firstElementChild.focus({ preventScroll: true });
    scrollTo(0, 0);
  } else if (showGrid && asked.has("grid")) {
    document.getElementById("explorer").scrollIntoView();
    document.querySelector("#explorer .best")?.focus({ preventScroll: true });
  } else {
    document.querySelector(":target")?.scrollIntoView();
  }
}

// Back returns to the link that was followed.
addEventListener("click", ({ target }) => {
  const link = linksInSight().indexOf(target.closest("a"));
  if (link >= 0) history.replaceState({ link, scroll: scrollY }, "");
});
addEventListener("hashchange", follow);
follow();
