// The reader's two sentences, read by the trained model. transformer.js does the arithmetic.

const LONGEST = 80; // without tags nothing stops the model, but a longer text would make typing lag
const SAME = 1e-9; // in 64-bit arithmetic, a smaller difference is rounding
const GUESSES = 5;
const KEPT = "order-blind sentences";
const NAMES = { " ": "space", "\n": "new line", "\t": "tab", ",": "comma", ".": "full stop", "'": "apostrophe" };
// Phones put these in for what the reader typed.
const PLAIN = { "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "…": "...", "\u00a0": " " };

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}

function sentenceBox(value) {
  return make("textarea", { value, rows: 1, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
}

// What the model can read of a text, and the characters that it cannot.
function sift(typed, alphabet) {
  const characters = Array.from(new Intl.Segmenter().segment(typed), ({ segment }) => PLAIN[segment] ?? segment);
  const isKnown = (character) => [...character].every((part) => alphabet.includes(part));
  return { text: characters.filter(isKnown).join(""), unknown: characters.filter((each) => !isKnown(each)) };
}

// The last character stays, because it is the one whose vectors are compared.
function shuffle(text) {
  const rest = [...text.slice(0, -1)];
  for (let place = rest.length - 1; place > 0; place--) {
    const other = Math.floor(Math.random() * (place + 1));
    [rest[place], rest[other]] = [rest[other], rest[place]];
  }
  const shuffled = rest.join("") + text.slice(-1);
  return shuffled === text && new Set(rest).size > 1 ? shuffle(text) : shuffled;
}

function drawLot(chances) {
  let lot = Math.random();
  for (const [id, chance] of chances.entries()) {
    lot -= chance;
    if (lot < 0) return id;
  }
  return chances.length - 1;
}

function unknownNote(unknown) {
  const names = [...new Set(unknown)].map((character) => `“${NAMES[character] ?? character}”`);
  if (names.length === 0) return "";
  const listed = names.length > 6 ? `${names.slice(0, 6).join(", ")} and others` : names.join(", ");
  return `Left out, because the model has no vector for ${names.length > 1 ? "them" : "it"}: ${listed}.`;
}

// Names the first sentence that the model cannot read, and advises only what would work.
function refusal(texts, tags, slots) {
  for (const [index, { length }] of texts.entries()) {
    const name = `Sentence ${"AB"[index]}`;
    if (length === 0) return `${name} needs at least one character that the model knows.`;
    if (tags && length > slots) {
      const orElse = texts.every((text) => text && text.length <= LONGEST) ? ", or take the tags away" : "";
      return `${name} is over the edge. The table has ${slots} rows, so it cannot tag ${length} slots. Shorten it${orElse}.`;
    }
    if (length > LONGEST) return `${name} is too long. The model could read on, but to stay quick this page stops at ${LONGEST} characters.`;
  }
  return "";
}

// The sentences outlast a reload, but not the tab. A browser may forbid even that.
function keep(sentences) {
  try {
    sessionStorage[KEPT] = JSON.stringify(sentences);
  } catch {}
}

function kept() {
  try {
    return JSON.parse(sessionStorage[KEPT]);
  } catch {
    return null;
  }
}

function verdict([a, b], differences) {
  if (a === b) return "A and B are the same text.";
  const sorted = (text) => [...text].sort().join("");
  if (sorted(a) !== sorted(b)) return "A and B have different letters, so this is no test of order.";
  if (a.at(-1) !== b.at(-1)) return "A and B end on different letters. To test order alone, end both with a full stop.";
  const first = differences.findIndex((difference) => difference > SAME);
  return first < 0 ? "The model cannot tell A from B." : `A and B differ from block ${first + 1} on.`;
}

function table(className, headings, rows) {
  const line = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const body = make("tbody", {}, ...rows.map((cells) => line("td", cells)));
  return make("table", { className }, make("thead", {}, line("th", headings)), body);
}

function differenceTable(differences) {
  const blocks = differences.map((_, block) => `${block + 1}`);
  const isFaint = (difference) => difference > SAME && difference < 0.005; // it must not read as zero
  const cells = differences.map((each) => (isFaint(each) ? each.toPrecision(1) : each.toFixed(2)));
  return table("differences", ["After block", ...blocks], [["Largest difference", ...cells]]);
}

function guessTable([a, b], alphabet) {
  const bar = (chance) => {
    const cell = make("span", { className: "chance" }, `${(100 * chance).toFixed(1)}%`);
    cell.style.setProperty("--chance", chance);
    return cell;
  };
  // Ranked by A. The best guess after B is always among them, so that neither column misleads.
  const ranked = [...a.keys()].sort((x, y) => a[y] - a[x]);
  const chosen = [...new Set([b.indexOf(Math.max(...b)), ...ranked])].slice(0, GUESSES);
  const likeliest = ranked.filter((id) => chosen.includes(id));
  const rows = likeliest.map((id) => [NAMES[alphabet[id]] ?? alphabet[id], bar(a[id]), bar(b[id])]);
  return table("guesses", ["Next", "After A", "After B"], rows);
}

function mount(element, page) {
  const { alphabet, slots, weights, bytes, sentences } = page.data;
  const earlier = kept();
  const boxes = (earlier?.texts ?? sentences).map(sentenceBox);
  const ruler = make("div", { className: "ruler" });
  const count = make("div", { className: "count" });
  const note = make("div", { className: "left-out", role: "status" });
  const status = make("div", { className: "verdict", role: "status" });
  const tables = make("div", { className: "tables" });
  const starter = button(`Start the model (${(bytes / 1e6).toFixed(1)} MB)`, start);
  const writer = button("Let it write", toggleWriting);
  const shuffler = button("Shuffle A into B", () => {
    stopWriting();
    isTypedB = false;
    reshuffle();
    start();
  });
  let isTypedB = earlier?.isTypedB ?? false; // then B no longer follows A
  let model = null;
  let isLoading = false;
  let chances = null; // of each character after sentence A, unless the model refuses
  let writing = null; // the timer of the next character, while the model writes
  let waiting = null; // the timer of an answer that is due

  ruler.style.setProperty("--slots", slots);
  starter.className = "starter";
  writer.className = "writer";
  element.append(
    // Above the boxes, which grow as the model writes, so that "Stop writing" stays under the finger.
    make("div", { className: "buttons" }, writer, starter, shuffler),
    make("label", {}, "Sentence A: type your own", boxes[0]),
    ruler,
    count,
    make("label", {}, "Sentence B: a shuffle of A, or type one", boxes[1]),
    note,
    status,
    tables,
  );
  boxes[0].oninput = () => {
    stopWriting();
    reshuffle();
    start();
  };
  boxes[1].oninput = () => {
    stopWriting();
    isTypedB = true;
    start();
  };
  page.onChange(answerSoon);
  answer();
  if (earlier) start();

  function reshuffle() {
    if (!isTypedB) boxes[1].value = shuffle(sift(boxes[0].value, alphabet).text);
  }

  async function start() {
    answerSoon();
    if (model || isLoading) return;
    isLoading = true;
    status.textContent = "Fetching the model…";
    try {
      model = new Transformer(await page.bytes(weights));
    } catch {
      status.textContent = "The model could not be fetched. Check your connection, and start it again.";
      return;
    } finally {
      isLoading = false;
    }
    if (document.activeElement === starter) shuffler.focus();
    starter.remove();
    answer();
  }

  // Keys that arrive while the model works share one answer, so a slow device never falls behind.
  function answerSoon() {
    clearTimeout(waiting);
    waiting = setTimeout(answer);
  }

  function answer() {
    const sifted = boxes.map((box) => sift(box.value, alphabet));
    const texts = sifted.map(({ text }) => text);
    const used = texts[0].length;
    ruler.style.setProperty("--used", Math.min(used, slots));
    ruler.classList.toggle("over", used > slots);
    count.textContent = used > slots ? `${used} characters, ${slots} slots` : `${used} of ${slots} slots`;
    note.textContent = unknownNote(sifted.flatMap(({ unknown }) => unknown));
    writer.hidden = !model;
    if (model || isLoading) keep({ texts: boxes.map((box) => box.value), isTypedB });
    if (!model) return;

    const { tagged: tags, masked: mask } = page.controls;
    const refused = refusal(texts, tags, slots);
    status.classList.toggle("refused", refused !== "");
    if (refused) {
      status.textContent = refused;
      tables.replaceChildren();
      chances = null;
      return;
    }
    const [a, b] = texts.map((text) => model.read(text, { tags, mask }));
    const differences = a.afterBlocks.map((vector, block) =>
      Math.max(...vector.map((number, place) => Math.abs(number - b.afterBlocks[block][place]))),
    );
    chances = a.chances;
    status.textContent = verdict(texts, differences);
    tables.replaceChildren(differenceTable(differences), guessTable([a.chances, b.chances], alphabet));
  }

  function toggleWriting() {
    if (writing) return stopWriting();
    writer.textContent = "Stop writing";
    writeOn();
  }

  function stopWriting() {
    clearTimeout(writing);
    writing = null;
    writer.textContent = "Let it write";
  }

  function writeOn() {
    if (!chances) return stopWriting();
    boxes[0].value += alphabet[drawLot(chances)];
    reshuffle();
    answer();
    writing = setTimeout(writeOn, 40);
  }
}
