// After a search, marks the words that were found and brings them into view, in a state that shows them.

// Pagefind reads none of these. The article's own attribute names what else the build told it to leave out.
const UNREAD = "script, style, noscript, template, svg, nav, label, [data-pagefind-ignore], .margin-note";

function showFound() {
  const address = new URL(location.href);
  const [phrase, article] = [address.searchParams.get(FOUND), document.querySelector("[data-unsearched]")];
  if (!phrase || !article) return;
  const words = wordsIn(article);
  const all = occurrences(phrase, words.map(({ text }) => text));
  const section = entryOf(address);
  const isAfterHeading = ({ first }) => section?.compareDocumentPosition(words[first].node) & Node.DOCUMENT_POSITION_FOLLOWING;
  const found = all.find((each) => each.isWhole && isAfterHeading(each)) ?? all.find((each) => each.isWhole) ?? all[0];
  if (!found) return;
  // Otherwise the browser would go on to the heading, and Back would not return to where the reader was.
  address.searchParams.delete(FOUND);
  history.replaceState(history.state, "", Object.assign(address, { hash: "" }));

  const marks = marked(words.slice(found.first, found.last + 1));
  const around = marks[0].closest(":not(mark, span, a, em, strong, [data-slot]:not(.when), [data-slot]:not(.when) *)");
  for (const fold of article.querySelectorAll("details")) fold.open ||= fold.contains(marks[0]);
  chooseStateShowing(marks[0]);
  (marks.find((mark) => mark.isConnected) ?? around).scrollIntoView({ block: "center", inline: "nearest" });
}

// Languages that write no spaces are taken a character at a time.
function wordsIn(article) {
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const pattern = new RegExp(`${UNSPACED.source}|(?:(?!${UNSPACED.source})\\S)+`, "gu");
  const words = [];
  for (let node; (node = walker.nextNode()); ) {
    if (node.parentElement.closest(`${UNREAD}, ${article.dataset.unsearched}`)) continue;
    for (const { 0: text, index } of node.data.matchAll(pattern)) words.push({ node, text, index });
  }
  return words;
}

// One mark for each piece of text, since a phrase can run through links and emphasis.
function marked(words) {
  return [...Map.groupBy(words, ({ node }) => node)].map(([node, inNode]) => {
    const [range, mark] = [new Range(), document.createElement("mark")];
    range.setStart(node, inNode[0].index);
    range.setEnd(node, inNode.at(-1).index + inNode.at(-1).text.length);
    range.surroundContents(mark);
    return mark;
  });
}

// Tries the settings of the controls that its passages follow in the order that the build did,
// for the text that was searched is that of the first state in which it shows.
function chooseStateShowing(element) {
  const passages = [...document.querySelectorAll(".when[data-slot]")].filter((each) => each.contains(element));
  if (!passages.some((passage) => passage.hidden)) return;
  const followed = new Set(passages.flatMap((each) => slotOf(each).controls.map((index) => scopeOf(each).controls[index])));
  let states = [new Map()];
  for (const control of everyControl.filter((each) => followed.has(each))) {
    states = states.flatMap((state) => control.words.map((_, option) => new Map(state).set(control, option)));
  }
  const shows = (state) => passages.every((each) => slotOf(each).shown[variantFor(slotOf(each), each, state)]);
  choose(states.find(shows) ?? new Map());
}
