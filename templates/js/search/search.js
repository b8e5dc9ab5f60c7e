// The search box on the index page, over Pagefind's index.

function wakeSearch() {
  const input = document.getElementById("page:search");
  if (!input) return;
  const [status, list] = input.parentNode.querySelectorAll("p, ul");
  if (location.protocol === "file:") {
    input.placeholder = say("Search needs the site to be served over HTTP");
    return;
  }
  input.disabled = false;
  if (location.hash === "#page:search") input.focus();

  async function showResults() {
    const query = input.value;
    const results = query.trim() ? await pagesWith(query) : [];
    const pages = await Promise.all(results.slice(0, 20).map((result) => result.data()));
    if (query !== input.value) return;
    status.textContent = query && say("{count} found", { count: results.length });
    list.replaceChildren(...pages.map(searchResult));
  }
  input.addEventListener("input", () => showResults().catch(() => (status.textContent = say("The search did not load."))));
  addEventListener("pageshow", () => input.value && showResults());
}

async function pagesWith(query) {
  const pagefind = await import(new URL("pagefind/pagefind.js", location.href));
  const folded = (text) => text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

  // For a word that it lacks, Pagefind takes any start of it: "Kubernetes" would find each lone "k".
  async function isKnown(word) {
    if ((await pagefind.search(`"${word}"`)).results.length) return true;
    const page = await (await pagefind.search(word)).results[0]?.data();
    return Boolean(page) && folded(page.meta.title + page.content).includes(folded(word));
  }
  const isUnspaced = (text) => /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(text);
  const words = query.replaceAll('"', " ").split(/\s+/).filter((word) => folded(word) && !isUnspaced(word));
  const known = await Promise.all(words.map(isKnown));
  return known.every(Boolean) ? (await pagefind.search(query)).results : [];
}

// The page's matches by section, note or reference, the fullest first.
function placesOf({ anchors, locations }, words) {
  const starts = anchors.filter(({ element, id }) => /^h[2-6]$/.test(element) || /^(note|ref):\d+$/.test(id));
  const places = Map.groupBy(locations, (at) => starts.findLast((anchor) => anchor.location <= at));
  const variety = (matches) => new Set(matches.map((at) => words[at]?.slice(0, 4).toLowerCase())).size;
  return [...places].sort(([, a], [, b]) => variety(b) - variety(a) || b.length - a.length);
}

function searchResult(page) {
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }
  // Pagefind marks the ends of words with a zero-width space in languages that write none.
  const unspaced = page.raw_content.includes("\u200b");
  const words = page.raw_content.replaceAll("&lt;", "<").replaceAll("&gt;", ">").split(unspaced ? "\u200b" : /\s+/);
  const linkTo = (anchor, text) => make("a", { href: page.url + (anchor ? `#${encodeURI(anchor.id)}` : "") }, text);

  function excerpt([anchor, matches]) {
    const start = Math.max(matches[0] - 10, anchor?.location ?? 0);
    const shown = words.slice(start, start + 30).flatMap((word, index) => [
      matches.includes(start + index) ? make("mark", {}, word) : word,
      unspaced ? "" : " ",
    ]);
    const name = anchor?.id.replace(/^note:/, "Note ").replace(/^ref:/, "Reference ");
    const section = anchor ? [linkTo(anchor, anchor.element === "li" ? name : anchor.text), " "] : [];
    return make("p", {}, ...section, start > (anchor?.location ?? 0) ? "… " : "", ...shown, "…");
  }
  const places = placesOf(page, words).slice(0, 3);
  return make("li", {}, make("h2", {}, linkTo(places[0]?.[0], page.meta.title)), ...places.map(excerpt));
}
