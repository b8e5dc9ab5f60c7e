// Finds a phrase among words, whatever their case, accents, spaces and punctuation.
// The index uses this on Pagefind's copy of an article, and the article on itself.

// In a link from the index, this holds the words that were found. No control can have such a name.
const FOUND = "found-text";
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function folded(text) {
  return text.normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

// The first and the last word of each occurrence. A phrase may end within a word, as it does while being typed.
function occurrences(phrase, words) {
  const [wanted, letters] = [folded(phrase), words.map(folded)];
  const found = [];
  letters.forEach((start, first) => {
    if (!start || !wanted) return;
    let [text, last] = [start, first];
    while (text.length < wanted.length && wanted.startsWith(text) && last + 1 < words.length) text += letters[++last];
    if (text.startsWith(wanted)) found.push({ first, last, isWhole: text === wanted });
  });
  return found;
}
