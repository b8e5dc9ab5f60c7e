// On a wide screen, repeats each note and reference in the margin beside its first mention.

// Code may be this many pixels wider than the text before it reaches the notes.
const CLEAR_OF_MARGIN = 76;

function wakeMargin() {
  const flow = document.querySelector(".flow");
  const notes = [];
  for (const mark of document.querySelectorAll("a[role='doc-noteref'][id$=':1'], a[role='doc-biblioref'][id$=':1']")) {
    if (mark.closest(".apparatus")) continue;
    const note = copyOf(entryOf(mark));
    const number = mark.role === "doc-biblioref" ? `[${mark.textContent}]` : mark.textContent;
    note.prepend(Object.assign(document.createElement("b"), { textContent: number }));
    note.className = "margin-note";
    // The mark itself leads keyboards and screen readers to the same words.
    note.ariaHidden = "true";
    for (const stop of note.querySelectorAll("a, [tabindex]")) stop.tabIndex = -1;
    notes.push({ mark, note });
  }
  if (!notes.length) return;

  function arrange() {
    const origin = flow.getBoundingClientRect().top;
    for (const { mark, note } of notes) {
      if (!note.isConnected) flow.append(note);
      note.hidden = !mark.checkVisibility();
    }
    const boxes = notes.map(({ mark, note }) => [mark.getBoundingClientRect().top - origin, note.offsetHeight]);
    const inMargin = [...flow.querySelectorAll("figure.listing, figure.table, .cell-code, .output")]
      .map((figure) => figure.getBoundingClientRect())
      .filter(({ width }) => width > flow.offsetWidth + CLEAR_OF_MARGIN);
    let free = 0;
    boxes.forEach(([wanted, height], index) => {
      if (!height) return;
      let top = Math.max(wanted + 4, free);
      for (const box of inMargin) {
        if (top + height > box.top - origin && top < box.bottom - origin) top = box.bottom - origin;
      }
      notes[index].note.style.top = `${top}px`;
      free = top + height + 12;
    });
  }
  new ResizeObserver(arrange).observe(flow);
  addEventListener("resize", arrange);
}
