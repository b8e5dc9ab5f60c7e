// Where on a page a query is best met, and how the list of results shows that.

// A page with its best place in each section, note or reference. A place is a run of the page's words.
function hitOn(page, phrase) {
  // Pagefind marks the ends of words with a zero-width space in languages that write none.
  const space = page.raw_content.includes("\u200b") ? "" : " ";
  const words = page.raw_content.replaceAll("&lt;", "<").replaceAll("&gt;", ">").split(space ? /\s+/ : "\u200b");
  const starts = page.anchors.filter(({ element, id }) => /^h[2-6]$/.test(element) || /^(note|ref):\d+$/.test(id));
  const phrases = occurrences(phrase, words).map((run) => ({ ...run, isPhrase: true }));
  const runs = phrases.length ? phrases : runsOf(page.locations);
  const sections = Map.groupBy(runs, ({ first }) => starts.findLast((anchor) => anchor.location <= first));
  const places = [...sections].map(([anchor, within]) => {
    const best = within.toSorted((a, b) => b.isWhole - a.isWhole || b.last - b.first - (a.last - a.first))[0];
    const matches = within.flatMap(({ first, last }) => words.slice(first, last + 1).map((_, index) => first + index));
    const variety = new Set(matches.map((at) => folded(words[at]).slice(0, 4))).size;
    return { ...best, anchor, matches, variety };
  });
  places.sort((a, b) => b.isWhole - a.isWhole || b.variety - a.variety || b.matches.length - a.matches.length);
  return { page, words, space, places: places.slice(0, 3) };
}

// The words that Pagefind matched, with neighbours joined.
function runsOf(locations) {
  const runs = [];
  for (const at of locations.toSorted((a, b) => a - b)) {
    if (at - runs.at(-1)?.last <= 1) runs.at(-1).last = at;
    else runs.push({ first: at, last: at, isWhole: false, isPhrase: false });
  }
  return runs;
}

function searchResult({ page, words, space, places }) {
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function linkTo(place, text) {
    const query = place ? `?${new URLSearchParams({ [FOUND]: words.slice(place.first, place.last + 1).join(space) })}` : "";
    return make("a", { href: page.url + query + (place?.anchor ? `#${encodeURI(place.anchor.id)}` : "") }, text);
  }

  function nameOf({ element, id, text }) {
    if (element !== "li") return text;
    const [kind, number] = id.split(":");
    return kind === "note" ? say("Note {number}", { number }) : say("Reference {number}", { number });
  }

  function excerpt(place) {
    const { anchor, first, last, matches } = place;
    const start = Math.max(first - 10, anchor?.location ?? 0);
    const shown = words
      .slice(start, Math.max(start + 30, last + 1))
      .flatMap((word, index) => [matches.includes(start + index) ? make("mark", {}, word) : word, space]);
    const section = anchor ? [linkTo(place, nameOf(anchor)), " "] : [];
    return make("p", {}, ...section, start > (anchor?.location ?? 0) ? "… " : "", ...shown, "…");
  }
  return make("li", {}, make("h2", {}, linkTo(places[0], page.meta.title)), ...places.map(excerpt));
}
