// Keeps a control within reach while something that follows it is on screen.

// Using a control may hide what follows it, so a dock that was just used stays for this much scrolling.
const DOCK_GRACE = 150;

function wakeDocks() {
  const inView = new Set();
  const berths = [...document.querySelectorAll(".berth")];
  const berthsInReach = new Set(berths);
  const usedAt = new Map();

  function controlsFollowedBy(element) {
    const indices = element.dataset.follows ? JSON.parse(element.dataset.follows) : slotOf(element).controls;
    return indices.map((index) => scopeOf(element).controls[index].holder);
  }

  function arrange() {
    const wanted = new Set([...inView].flatMap(controlsFollowedBy));
    let below = 0;
    for (const berth of berths.toReversed()) {
      const bar = berth.firstElementChild;
      const holders = [...bar.children];
      if (!(Math.abs(scrollY - usedAt.get(berth)) < DOCK_GRACE)) {
        usedAt.delete(berth);
        for (const holder of holders) holder.classList.toggle("idle", !wanted.has(holder));
      }
      const docks = !berthsInReach.has(berth) && holders.some((holder) => !holder.matches(".idle"));
      if (docks !== bar.matches(".docked")) {
        berth.style.height = docks ? `${berth.getBoundingClientRect().height}px` : "";
        bar.classList.toggle("docked", docks);
      }
      bar.style.setProperty("--below", `${below}px`);
      trimToWholeRows(bar, docks);
      if (docks) below += bar.offsetHeight;
    }
    document.documentElement.style.setProperty("--docks", `${below}px`);
  }

  function track(members, elements, options) {
    const watcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting, intersectionRatio } of entries) {
        members[isIntersecting && intersectionRatio >= options.threshold ? "add" : "delete"](target);
      }
      arrange();
    }, options);
    for (const element of elements) watcher.observe(element);
  }
  track(inView, document.querySelectorAll("[data-slot], [data-follows]"), { threshold: 0 });
  track(berthsInReach, berths, { threshold: 0.9 });
  for (const berth of berths) berth.addEventListener("input", () => usedAt.set(berth, scrollY), { capture: true });
  addEventListener("scroll", () => usedAt.size && arrange());
  addEventListener("resize", arrange);
}

// A dock that must scroll ends between two rows, so that no button is cut in half.
function trimToWholeRows(bar, isDocked) {
  const scrolled = bar.scrollTop;
  bar.style.maxHeight = "";
  if (!isDocked || bar.scrollHeight <= bar.clientHeight) return;
  const origin = bar.getBoundingClientRect().top - bar.scrollTop;
  const boxes = [...bar.querySelectorAll("label, button, legend")].map((part) => part.getBoundingClientRect());
  const cutsNothing = (y) => boxes.every(({ top, bottom }) => bottom <= y || top >= y - 1);
  const ends = boxes.map(({ bottom }) => bottom).filter((y) => y - origin <= bar.offsetHeight && cutsNothing(y));
  if (ends.length) bar.style.maxHeight = `${Math.max(...ends) - origin + 1}px`;
  bar.scrollTop = scrolled;
}
