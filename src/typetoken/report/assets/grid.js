// The grid of one encoder. Returns a function that shows the choice which an address holds.
function exploreGrids(grids) {
  const [encoder, view, aggregation, best, table, detail] = [
    "encoder", "view", "aggregation", "best", "table", "detail",
  ].map((name) => document.getElementById(`explorer-${name}`));
  const address = (...values) =>
    `#${new URLSearchParams(["grid", "scores", "aggregation"].map((key, n) => [key, values[n]]))}`;

  function offer(select, names, chosen) {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
    select.selectedIndex = Math.max(names.indexOf(chosen), 0);
    return select.selectedIndex;
  }

  function partsOf(grid, cell) {
    const [depth, count] = [grid.vectorization.length, grid.aggregation.length];
    return [
      grid.vectorization[cell % depth],
      grid.pooling[Math.floor(cell / depth / count)],
      grid.aggregation[Math.floor(cell / depth) % count],
    ];
  }

  function describe(grid, cell) {
    const parts = grid.views.map(({ name, scores, ranks }) =>
      ranks[cell] ? `${name} ${scores[cell]} (rank ${ranks[cell]})` : `${name} has no score`,
    );
    detail.textContent = `${partsOf(grid, cell).join("-")}: ${parts.join("; ")}.`;
  }

  function pointToBest(grid, { name, scores, ranks }) {
    const cells = [...ranks.keys()].filter((cell) => ranks[cell] === 1);
    if (!cells.length) return best.replaceChildren("No cell has a score here.");
    const framed = cells.find((cell) => partsOf(grid, cell)[2] === aggregation.value);
    const [parts, ties] = [partsOf(grid, framed ?? cells[0]), cells.length - 1];
    best.replaceChildren("The best cell is ");
    element("a", parts.join("-"), best).href = address(grid.name, name, parts[2]);
    best.append(`, with ${scores[cells[0]]}${ties ? `, as have ${ties} more` : ""}. `);
    best.append(framed === undefined ? `The link shows its aggregation, ${parts[2]}.` : "It has a frame.");
    showFrame();
  }

  // On a phone, the frame may lie beyond the table's edge.
  function showFrame() {
    const [box, frame] = [table.parentElement, table.querySelector(`.best[title="${best.querySelector("a")?.text}"]`)];
    if (frame) box.scrollLeft += frame.getBoundingClientRect().right - box.getBoundingClientRect().right;
  }

  function draw(grid, { scores, ranks }, chosen) {
    table.replaceChildren();
    const head = table.createTHead().insertRow();
    for (const name of ["vectorization", ...grid.pooling]) element("th", name, head).scope = "col";
    const body = table.createTBody();
    grid.vectorization.forEach((vectorization, v) => {
      const row = body.insertRow();
      element("th", vectorization, row).scope = "row";
      grid.pooling.forEach((_, p) => {
        const cell = (p * grid.aggregation.length + chosen) * grid.vectorization.length + v;
        const button = element("button", scores[cell] || "–", row.insertCell());
        const share = ranks[cell] && 1 - ranks[cell] / ranks.length;
        button.style.background = `hsl(203 70% ${99 - 40 * share}%)`;
        button.classList.toggle("best", ranks[cell] === 1);
        button.title = partsOf(grid, cell).join("-");
        button.addEventListener("click", () => describe(grid, cell));
      });
    });
    detail.textContent = "Darker is better. Select a cell for its score on each test set.";
  }

  function show(asked) {
    const names = (entries) => entries.map(({ name }) => name);
    const grid = grids[offer(encoder, names(grids), asked.get("grid"))];
    const scored = grid.views[offer(view, names(grid.views), asked.get("scores"))];
    const ofBest = partsOf(grid, scored.ranks.indexOf(1))[2];
    draw(grid, scored, offer(aggregation, grid.aggregation, asked.get("aggregation") ?? ofBest));
    pointToBest(grid, scored);
    if (asked.has("grid")) history.replaceState(history.state, "", address(encoder.value, view.value, aggregation.value));
  }

  for (const select of [encoder, view, aggregation]) {
    select.addEventListener("change", () => {
      history.replaceState(null, "", address(encoder.value, view.value, aggregation.value));
      show(new URLSearchParams(location.hash.slice(1)));
    });
  }
  new ResizeObserver(showFrame).observe(table.parentElement);
  return show;
}
