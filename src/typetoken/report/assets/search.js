// The search box only offers words. It never opens another one than that typed or chosen.
// Returns a function that gives the words which resemble a text.
function searchWords({ words, parts }, quotations) {
  const [input, matches] = ["search", "matches"].map((name) => document.getElementById(`words-${name}`));
  const folded = (text) => printed(text).normalize("NFC").toLowerCase();
  // A word is also found by its forms in the quoted sentences.
  const entries = words.map((word, number) => ({
    word,
    key: folded(word),
    forms: (quotations?.sentences[number] ?? []).map(([, , form]) => folded(form)),
    count: parts[0].counts[number],
  }));

  function similarTo(text) {
    const key = folded(text);
    const rank = (entry) => (entry.key === key ? -2 : entry.forms.includes(key) ? -1 : entry.key.indexOf(key));
    return entries
      .filter((entry) => entry.key.includes(key) || entry.forms.includes(key))
      .sort((a, b) => rank(a) - rank(b) || b.count - a.count)
      .slice(0, 12)
      .map(({ word }) => word);
  }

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
  return similarTo;
}
