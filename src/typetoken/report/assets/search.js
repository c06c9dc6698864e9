// Finds words by their names and by the forms that count as them.
function wordIndex({ words, forms, parts }) {
  const folded = (text) => printed(text).normalize("NFKC").toLowerCase().replaceAll("’", "'");
  const entries = words.map((word, number) => {
    const written = forms[number].map(([form]) => printed(form));
    return { word, key: folded(word), written, keys: written.map(folded), count: parts[0].counts[number] };
  });
  const wordsOf = (test) => entries.filter(test).map(({ word }) => word);
  const countedAs = (text) => wordsOf(({ written }) => written.includes(printed(text)));

  // The one word that a text stands for, if there is one. Case counts first: "Ehren" is not "ehren".
  function resolve(text) {
    const key = folded(text);
    const matches = [
      wordsOf(({ word }) => printed(word) === printed(text)),
      countedAs(text),
      wordsOf((entry) => entry.key === key || entry.keys.includes(key)),
    ].find((candidates) => candidates.length);
    return matches?.length === 1 ? matches[0] : undefined;
  }

  function similarTo(text) {
    const [key, meant] = [folded(text), resolve(text)];
    const rank = (entry) =>
      entry.word === meant ? -2 : entry.key === key || entry.keys.includes(key) ? -1 : entry.key.indexOf(key);
    return entries
      .filter((entry) => entry.key.includes(key) || entry.keys.includes(key))
      .sort((a, b) => rank(a) - rank(b) || b.count - a.count)
      .slice(0, 12)
      .map(({ word }) => word);
  }

  return { countedAs, resolve, similarTo };
}

// The search box offers words while one types. Enter asks for what was typed.
function offerWords({ similarTo }) {
  const [input, matches] = ["search", "matches"].map((name) => document.getElementById(`words-${name}`));

  function clear() {
    input.value = "";
    matches.replaceChildren();
  }

  const typed = () => input.value.trim().normalize("NFC");
  input.addEventListener("input", () => {
    const similar = similarTo(typed());
    matches.replaceChildren(typed() && !similar.length ? "No such word has a page." : "");
    if (typed()) listWords(similar, matches);
  });
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (typed()) location.hash = addressOf(typed());
    clear();
  });
  addEventListener("hashchange", clear);
}
