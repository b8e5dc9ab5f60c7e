// Carries the reader's place over a reload: what is unfolded, and where the text in view stands.

(() => {
  const key = `preview-place ${location.pathname}`;
  const blocks = () => document.querySelectorAll("main :is(h1, h2, h3, h4, p, li, pre, figure, summary):not(.margin-note *, .contents *)");
  const folds = () => document.querySelectorAll("details");

  // Names that outlast an edit elsewhere: by id or opening words, and by count among equals.
  function byName(elements, nameOf) {
    const counts = new Map();
    const named = new Map();
    for (const element of elements) {
      const name = nameOf(element);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      named.set(`${name} ${counts.get(name)}`, element);
    }
    return named;
  }
  const namedBlocks = () => byName(blocks(), (block) => block.id || block.textContent.slice(0, 60));
  const namedFolds = () => byName(folds(), (fold) => fold.closest("figure")?.id ?? fold.querySelector("summary")?.textContent);

  // The browser would put the reader back by a rule of its own, after us.
  addEventListener("beforeunload", () => (history.scrollRestoration = "manual"));
  addEventListener("pageshow", () => setTimeout(() => (history.scrollRestoration = "auto")));

  addEventListener("pagehide", () => {
    const named = namedBlocks();
    const boxes = [...named].map(([name, block]) => [name, block.getBoundingClientRect()]);
    const inView = boxes.filter(([, box]) => box.bottom > 0 && box.top < innerHeight && box.height);
    // A figure may be sticky or still asleep, so text holds the place better.
    const isFigure = (name) => Boolean(named.get(name).closest("figure"));
    inView.sort(([a], [b]) => isFigure(a) - isFigure(b));
    sessionStorage[key] = JSON.stringify({
      open: [...namedFolds()].map(([name, fold]) => [name, fold.open]),
      tops: scrollY ? inView.map(([name, box]) => [name, box.top]) : [],
      scrollY,
    });
  });

  const place = JSON.parse(sessionStorage[key] ?? "null");
  if (!place || performance.getEntriesByType("navigation")[0].type === "navigate") return;

  const foldsNow = namedFolds();
  for (const [name, open] of place.open) foldsNow.get(name)?.toggleAttribute("open", open);

  // Widgets, fonts and controls change the layout well after the load, so the place is held until the reader moves.
  const root = document.documentElement;
  let held;
  function scrollBack() {
    const blocksNow = namedBlocks();
    const [name, top] = place.tops.find(([each]) => blocksNow.get(each)?.getClientRects().length) ?? [];
    const wanted = name ? scrollY + blocksNow.get(name).getBoundingClientRect().top - top : place.scrollY;
    scrollTo({ top: wanted, behavior: "instant" });
    held = { scrollY, height: root.scrollHeight };
  }
  const layout = new ResizeObserver(scrollBack);
  function letGo() {
    layout.disconnect();
    root.style.removeProperty("overflow-anchor");
  }

  root.style.setProperty("overflow-anchor", "none");
  scrollBack();
  layout.observe(document.body);
  addEventListener("scroll", () => scrollY !== held.scrollY && root.scrollHeight === held.height && letGo());
  for (const event of ["pointerdown", "keydown", "wheel"]) addEventListener(event, letGo, { passive: true });
})();
