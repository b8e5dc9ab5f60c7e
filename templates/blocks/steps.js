// Sets the controls as each step scrolls up to the reading line, and holds the figure above a run of steps in view.

(() => {
  const steps = [...document.querySelectorAll(".step")];
  const stages = steps.map((step) => step.previousElementSibling).filter((before) => before?.matches("figure, .columns"));
  let current;
  let holdsBack = 0;
  let isSetting = false;

  // Returns how far down the window the figure reaches.
  function hold(figure) {
    const run = [figure.nextElementSibling];
    while (run.at(-1).nextElementSibling?.matches(".step")) run.push(run.at(-1).nextElementSibling);
    const [height, last] = [figure.offsetHeight, run.at(-1)];
    // The last step's words push the figure out of the window. Only long ones pass under it first.
    const words = Math.min(last.firstElementChild.offsetHeight + 12, (innerHeight - height) / 2);
    const end = last.getBoundingClientRect().bottom - words;
    const fits = height < 0.65 * innerHeight;
    const holds = fits && end > 0;
    figure.classList.toggle("held", holds);
    figure.style.top = holds ? `${Math.min(end - height, 0)}px` : "";
    for (const step of run) step.style.setProperty("--held", `${fits ? height : 0}px`);
    return holds && figure.getBoundingClientRect().top <= 0 ? Math.min(end, height) : 0;
  }

  function stepBeingRead() {
    const covered = Math.max(0, ...stages.map(hold));
    const docks = parseFloat(document.documentElement.style.getPropertyValue("--docks")) || 0;
    const middleOfTheRest = (covered + innerHeight - docks) / 2;
    // The line sinks as the page ends, or the last step might never reach it.
    const remaining = document.documentElement.scrollHeight - innerHeight - scrollY;
    const line = Math.max(0.55 * innerHeight, middleOfTheRest, 0.85 * innerHeight - remaining);
    return steps.findLast((step) => {
      const { top, bottom } = step.getBoundingClientRect();
      return top < line && bottom > 0;
    });
  }

  function follow() {
    const step = stepBeingRead();
    if (step === current) return;
    current?.classList.remove("current");
    current = step;
    if (!step || holdsBack) return;
    step.classList.add("current");
    isSetting = true;
    measurepress.controls(step).choose(JSON.parse(step.dataset.sets));
    isSetting = false;
  }

  // What a link, Back or the address has set wins over the step at which the page then comes to rest.
  function holdBackUntil(settled) {
    holdsBack++;
    settled.then(() =>
      requestAnimationFrame(() =>
        requestAnimationFrame(() => {
          follow();
          holdsBack--;
        }),
      ),
    );
  }

  if (location.search) holdBackUntil(new Promise((loaded) => addEventListener("load", loaded)));
  document.addEventListener("statechange", () => {
    if (isSetting) return;
    current?.classList.remove("current");
    holdBackUntil(Promise.resolve());
  });
  addEventListener("scroll", follow);
  addEventListener("resize", () => stages.forEach(hold));
  stages.forEach(hold);
})();
