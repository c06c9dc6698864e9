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
function wordPages(data, quotations, { countedAs, similarTo }, page) {
  const { words, forms, alike, full, parts, verdicts, senses, tables, cautions } = data;
  const numberOf = new Map(words.map((word, number) => [word, number]));
  const counted = (count) => count.toLocaleString("en");
  const rate = (value) => (value < 100 ? value.toFixed(1) : counted(Math.round(value)));
  const quoting = quotations?.tables ?? [];
  for (const table of [...senses, ...tables, ...quoting]) table.rows = new Map(table.rows);
  for (const answer of verdicts) answer.about = new Map(answer.about);

  function heading(title, comparison) {
    const made = element("h2", title, page);
    if (comparison) element("span", ` in the comparison “${comparison}”`, made, "comparison");
  }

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

  function showVerdicts(word) {
    for (const { question, about, caveats, evidence } of verdicts) {
      if (!about.has(word)) continue;
      const box = element("div", "", page, "asked");
      element("h2", question, box);
      element("em", printed(word), element("p", "", box)).after(` ${about.get(word)}`);
      for (const caveat of caveats) element("p", caveat, box, "warning");
      element("a", "See the evidence", box, "onward").href = `#${evidence}`;
    }
  }

  function showForms(number) {
    if (!forms[number].length) return;
    element("h2", "Forms that count as it", page);
    const items = element("ul", "", page, "forms");
    for (const [form, count] of forms[number]) {
      element("span", `\u00a0${counted(count)}`, element("li", form, items), "note");
    }
    if (forms[number].reduce((sum, [, count]) => sum + count, 0) > parts[0].counts[number]) {
      const left = "those in a listed phrase, or in a repeated sentence that the study leaves out";
      element("p", `These counts include occurrences that the word's count lacks: ${left}.`, page, "note");
    }
  }

  function showLikeForms(number) {
    if (!alike[number].length) return;
    element("h2", "Like forms that count elsewhere", page);
    const items = element("ul", "", page, "forms alike");
    for (const [form, term, count] of alike[number]) {
      const as = form === term ? "" : `, as ${printed(term)}`;
      element("span", `\u00a0${counted(count)}${as}`, element("li", form, items), "note");
    }
  }

  function showFrequency(number) {
    const rates = parts.map((part) => (1e6 * part.counts[number]) / part.total);
    element("h2", "Frequency", page);
    const addRow = newTable(["group", "count", "per million words", ""], [false, true, true], "frequency");
    parts.forEach(({ name, counts }, index) => {
      const cells = addRow([name, counted(counts[number]), rate(rates[index]), ""]);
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

  function showRows(word, listed) {
    for (const { title, comparison, columns, meanings, numeric, rows } of listed) {
      if (!rows.has(word)) continue;
      heading(title, comparison);
      rows.get(word).forEach(newTable(columns.map(printed), numeric));
      const legend = element("details", "", page, "legend");
      element("summary", "What the columns mean", legend);
      const list = element("dl", "", legend, "columns");
      for (const [column, meaning] of meanings) {
        const entry = element("div", "", list);
        element("dt", column, entry).after(" ");
        element("dd", meaning, entry);
      }
    }
  }

  // Says so if the page is not that of the typed text, or if that text also counts as other words.
  function showTyped(word, typed) {
    const owners = countedAs(typed);
    if (printed(typed) !== printed(word)) {
      const link = owners.includes(word) ? "counts as" : "has no page. The nearest spelling leads to";
      element("p", `“${typed}” ${link} “${printed(word)}”.`, page, "typed");
    }
    const others = owners.filter((other) => other !== word);
    const lead = `In some sentences, the form “${typed}” counts as: `;
    if (others.length) listWords(others, element("p", lead, page, "typed"));
  }

  function showAbsent(word) {
    const owners = countedAs(word);
    if (owners.length) return listWords(owners, element("p", "This form counts as several words: ", page));
    const note = element("p", `This report has no page for “${word}”. To look it up in the study, run `, page);
    element("code", `typetoken neighbours ${word.replaceAll(" ", "_")}`, note);
    const similar = similarTo(word);
    if (similar.length) listWords(similar, element("p", "Other words that have a page: ", page));
  }

  return (word, typed) => {
    page.replaceChildren();
    element("h1", printed(word), page).tabIndex = -1;
    const number = numberOf.get(word);
    if (number === undefined) return showAbsent(word);
    showTyped(word, typed);
    const count = parts[0].counts[number];
    if (!count) return element("p", "It is not among the corpus's terms.", page);
    element("p", `It occurs ${count > 1 ? `${counted(count)} times` : "once"} in the corpus.`, page);
    showVerdicts(word);
    for (const { title, comparison, rows } of senses.filter(({ rows }) => rows.has(word))) {
      heading(title, comparison);
      page.insertAdjacentHTML("beforeend", rows.get(word)); // which a template has escaped
    }
    showForms(number);
    showLikeForms(number);
    if (parts.length > 1) showFrequency(number);
    showRows(word, tables);
    showNeighbours(number);
    showSentences(number);
    showRows(word, quoting);
    fitTables(page);
  };
}
