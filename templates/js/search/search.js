// The search box on the index page, over Pagefind's index.

const MAX_RESULTS = 20;
const MATH_LETTER = /[\u{1d400}-\u{1d7ff}]/u; // as copied from a formula
let pagefind;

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
    const { count, hits } = await search(query);
    if (query !== input.value) return;
    status.textContent = query && say("{count} found", { count });
    list.replaceChildren(...hits.map(searchResult));
  }
  input.addEventListener("input", () => showResults().catch(() => (status.textContent = say("The search did not load."))));
  addEventListener("pageshow", () => input.value && showResults());
}

// Pages that hold the query as a phrase come first, and then those that have its words apart.
async function search(query) {
  const words = query.replaceAll('"', " ").split(/\s+/).filter(folded);
  if (!words.length) return { count: 0, hits: [] };
  pagefind ??= await import(new URL("pagefind/pagefind.js", location.href));
  const known = await Promise.all(words.map(isKnown));
  const results = known.every(Boolean) ? await pagesWith(query) : [];
  const hits = await hitsAmong(results, query);
  const isPhrase = ({ places }) => Boolean(places[0]?.isPhrase);
  let held = hits.filter(isPhrase);
  const isPassage = words.length >= 5 && !query.includes('"');
  for (const part of isPassage ? partsOf(words.filter((_, index) => known[index])) : []) {
    if (!held.length) held = (await hitsAmong(await pagesWith(part), part)).filter(isPhrase);
  }
  const others = hits.filter(({ page }) => !held.some((each) => each.page.url === page.url));
  return { count: results.length - hits.length + held.length + others.length, hits: [...held, ...others] };
}

// For a word that it lacks, Pagefind takes any start of it: "Kubernetes" would find each lone "k".
async function isKnown(word) {
  if (UNSPACED.test(word) || (await pagefind.search(`"${word}"`)).results.length) return true;
  const page = await (await pagefind.search(word)).results[0]?.data();
  return Boolean(page) && !MATH_LETTER.test(word) && folded(page.meta.title + page.content).includes(folded(word));
}

async function pagesWith(query) {
  const { results } = await pagefind.search(query);
  if (results.length <= MAX_RESULTS) return results;
  // Only the first are fetched, and Pagefind's order takes no account of a phrase.
  const exact = new Set((await pagefind.search(`"${query.replaceAll('"', "")}"`)).results.map(({ id }) => id));
  return results.toSorted((a, b) => exact.has(b.id) - exact.has(a.id));
}

async function hitsAmong(results, phrase) {
  const pages = await Promise.all(results.slice(0, MAX_RESULTS).map((result) => result.data()));
  return pages.map((page) => hitOn(page, phrase));
}

// A copied passage may hold a citation's number or a formula, which are not in the index. So the words
// that are there are tried together, then with each left out, and then in runs of four and of three.
function partsOf(words) {
  const runs = (length) => words.slice(length - 1).map((_, start) => words.slice(start, start + length));
  const kinds = [[words], words.map((_, index) => words.toSpliced(index, 1)), runs(4), runs(3)];
  const parts = kinds.flatMap((kind) => kind.slice(0, 12)).filter((part) => part.length >= 3);
  return new Set(parts.map((part) => part.join(" ")));
}
