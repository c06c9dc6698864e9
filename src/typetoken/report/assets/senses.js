// A word's senses: a bar for each one's share of each group, and what the shares rest on.
function showSenses(senses, hasPage, page) {
  const figure = element("figure", "", page, "senses");
  const percent = (share) => Math.round(share);
  for (const [sense, markers, verdict, bars] of senses) {
    const heading = element("p", "", figure);
    element("strong", `Sense ${sense}`, heading);
    if (markers.length) heading.append(", often near ");
    listWords(markers, heading, hasPage);
    heading.append(`. ${verdict}`);
    for (const [group, occurrences, sampled, share, low, high] of bars) {
      const row = element("div", "", figure, "share");
      element("span", group || "whole corpus", row);
      const track = element("span", "", row, "track");
      if (share !== null) element("span", "", track, "bar").style.width = `${share}%`;
      if (low !== null) element("span", "", track, "interval").style = `left:${low}%;width:${high - low}%`;
      const label = element("span", share === null ? "no share" : `${percent(share)}\u00a0%`, row);
      const details = [low !== null && `${percent(low)} to ${percent(high)}`, sampled && `${occurrences} of ${sampled}`];
      if (details.some(Boolean)) element("span", ` (${details.filter(Boolean).join("; ")})`, label, "note");
    }
  }
  element("figcaption", aboutSample(senses.flatMap((sense) => sense[3])), figure);
}

function aboutSample(bars) {
  const sizes = new Map(bars.filter((bar) => bar[2] !== null).map(([group, , sampled]) => [group, sampled]));
  const listed = [...sizes].map(([group, size]) => (group ? `${size} in ${group}` : `${size} in all`));
  const isWeighted = ([, occurrences, sampled, share]) =>
    sampled && share !== null && Math.abs(share - (100 * occurrences) / sampled) > 0.1;
  return [
    `The shares rest on a sample of the word's occurrences${listed.length ? `: ${listed.join(", ")}` : ""}.`,
    "A sense is a cluster that an encoder finds in that sample, so read its sentences.",
    bars.some((bar) => bar[4] !== null) ? "The lines and brackets give 95\u00a0% intervals." : "The shares have no intervals.",
    bars.some(isWeighted) ? "The shares are weighted for what the comparison holds constant, so they differ from the plain counts." : "",
  ].join(" ").trim();
}
