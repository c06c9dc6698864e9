const printed = (word) => word.replaceAll("_", " ");
const addressOf = (word) => `#word=${encodeURIComponent(word)}`;

function listWords(words, parent) {
  words.forEach((word, index) => {
    if (index) parent.append(", ");
    element("a", printed(word), parent).href = addressOf(word);
  });
}

// A word's page. `parts` are the whole corpus and then the groups. The first `full` words have
// their neighbours; the others are here because they are neighbours. Returns a function that
// fills `page`.
function wordPages({ words, full, parts, tables, cautions }, quotations, similarTo, page) {
  const numberOf = new Map(words.map((word, number) => [word, number]));
  const counted = (count) => count.toLocaleString("en");
  const byWord = [...(quotations?.tables ?? []), ...tables];
  for (const table of byWord) table.rows = new Map(table.rows);

  function newTable(columns, numeric = [], className = "rows") {
    const box = element("div", "", page, "scroll");
    box.tabIndex = 0;
    const table = element("table", "", box, className);
    const kind = (index) => (numeric[index] ? "number" : "");
    const head = table.createTHead().insertRow();
    columns.forEach((name, index) => (element("th", name, head, kind(index)).scope = "col"));
    const body = table.createTBody();
    return (values) => {
      const row = body.insertRow();
      return values.map((value, index) => element("td", value, row, kind(index)));
    };
  }

  function showFrequency(number) {
    const rates = parts.map((part) => (1e6 * part.counts[number]) / part.total);
    element("h2", "Frequency", page);
    const addRow = newTable(["group", "count", "per million words", ""], [false, true, true], "frequency");
    parts.forEach(({ name, counts }, index) => {
      const cells = addRow([name, counted(counts[number]), rates[index].toFixed(1), ""]);
      element("span", "", cells[3], "bar").style.width = `${(100 * rates[index]) / Math.max(...rates)}%`;
    });
  }

  // Of each of the words that list this one, its number and the cosine; the nearest first.
  function listedBy(lists, number) {
    const listings = lists.flatMap((list, owner) =>
      list.filter(([other]) => other === number).map(([, cosine]) => [owner, cosine]),
    );
    return listings.sort((a, b) => b[1] - a[1]).slice(0, 10);
  }

  function showNeighbours(number) {
    const isFull = number < full;
    element("h2", isFull ? "Neighbours" : "Words that have it as a neighbour", page);
    if (isFull) {
      const shares = Object.values(parts[0].neighbours).some((lists) => lists[number][0]?.length > 2);
      const runs = shares ? " In brackets is the share of resampled runs in which the neighbour returns." : "";
      element("p", `The numbers are cosines: the nearer to 1, the more alike two words are used.${runs}`, page, "note");
    } else {
      const note = element("p", "The report holds no list of its own neighbours. For that, run ", page, "note");
      element("code", `typetoken neighbours ${words[number]}`, note);
    }
    for (const model of new Set(parts.flatMap((part) => Object.keys(part.neighbours)))) {
      const lists = parts
        .filter((part) => Object.hasOwn(part.neighbours, model))
        .map(({ name, neighbours }) => [name, isFull ? neighbours[model][number] : listedBy(neighbours[model], number)])
        .filter(([, list]) => isFull || list.length);
      if (!lists.length) continue;
      element("h3", model, page);
      if (Object.hasOwn(cautions, model)) element("p", cautions[model], page, "warning");
      const items = element("ul", "", page, "neighbours");
      for (const [name, list] of lists) {
        const item = element("li", "", items);
        if (parts.length > 1) element("strong", `${name}: `, item);
        if (!list.length) item.append("no vector");
        list.forEach(([other, cosine, share], index) => {
          if (index) item.append(", ");
          listWords([words[other]], item);
          const runs = share === undefined ? "" : `\u00a0(${share}\u00a0%)`;
          element("span", `\u00a0${(cosine / 100).toFixed(2)}${runs}`, item, "note");
        });
      }
    }
  }

  function showSentences(number) {
    const sentences = quotations?.sentences[number] ?? [];
    if (sentences.length) element("h2", "Sentences", page);
    parts.forEach(({ name }, index) => {
      const ofPart = sentences.filter(([part]) => part === index);
      if (!ofPart.length) return;
      if (parts.length > 1) element("h3", name, page);
      const items = element("ul", "", page, "sentences");
      for (const [, before, form, after, source] of ofPart) {
        const item = element("li", before, items);
        element("mark", form, item);
        item.append(`${after} `);
        element("span", quotations.sources[source], item, "file");
      }
    });
  }

  function showRows(word) {
    for (const { title, columns, numeric, rows } of byWord) {
      if (!rows.has(word)) continue;
      element("h2", title, page);
      rows.get(word).forEach(newTable(columns.map(printed), numeric));
    }
  }

  function showAbsent(word) {
    const note = element("p", `This report has no page for “${word}”. To look it up in the study, run `, page);
    element("code", `typetoken neighbours ${word.replaceAll(" ", "_")}`, note);
    const similar = similarTo(word);
    if (similar.length) listWords(similar, element("p", "Other words that have a page: ", page));
  }

  return (word) => {
    page.replaceChildren();
    element("h1", printed(word), page).tabIndex = -1;
    const number = numberOf.get(word) ?? numberOf.get(word.replaceAll(" ", "_"));
    if (number === undefined) return showAbsent(word);
    const count = parts[0].counts[number];
    if (!count) return element("p", "It is not among the corpus's terms.", page);
    element("p", `It occurs ${count > 1 ? `${counted(count)} times` : "once"} in the corpus.`, page);
    if (parts.length > 1) showFrequency(number);
    showNeighbours(number);
    showSentences(number);
    showRows(words[number]);
    fitToPhones(page);
  };
}
