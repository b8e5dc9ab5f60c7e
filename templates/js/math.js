// Gives formulas the math font once it has arrived, without moving the text that is being read.

async function wakeMath() {
  if (!document.querySelector("math")) return;
  await document.fonts.load('1em "Any Math"');
  const watcher = new IntersectionObserver((entries) => {
    typesetInPlace(entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target));
    for (const { target } of entries.filter((entry) => !entry.isIntersecting)) {
      target.classList.add("typeset");
      for (const each of target.querySelectorAll("math, .formula")) each.style.margin = each.style.fontSize = "";
      watcher.unobserve(target);
    }
  });
  for (const math of document.querySelectorAll("math")) {
    watcher.observe(math.closest(":not(math, span, a, em, strong)"));
  }
}

// Margins hold each formula to the room that it had, until its paragraph has left the screen.
function typesetInPlace(paragraphs) {
  const held = [...new Set(paragraphs.flatMap((each) => [...each.querySelectorAll(".formula, math:not(.formula *)")]))];
  const before = held.map(extentOf);
  for (const each of paragraphs) each.classList.add("typeset");
  held.map(extentOf).forEach(({ width }, index) => {
    if (width > before[index].width + 2) held[index].style.fontSize = `${before[index].width / width}em`;
  });
  held.map(extentOf).forEach(({ width, above, below }, index) => {
    const was = before[index];
    held[index].style.margin = `${was.above - above}px ${(was.width - width) / 2}px ${was.below - below}px`;
  });
}

// How wide it is, and how far it reaches from its baseline, on which an empty space stands.
function extentOf(formula) {
  const { top, bottom, width } = formula.getBoundingClientRect();
  let baseline = (top + bottom) / 2;
  if (formula.matches("math")) {
    const space = formula.appendChild(document.createElementNS(formula.namespaceURI, "mspace"));
    baseline = space.getBoundingClientRect().top;
    space.remove();
  }
  return { width, above: baseline - top, below: bottom - baseline };
}
