// The button of a slider with `play: true`. Only the reader starts it, and whatever they do next stops it.

// Milliseconds. A run aims at the first; a stop lasts no less than the second, and no more than the third.
const [WHOLE_RUN, SHORTEST_STOP, LONGEST_STOP] = [6000, 40, 800];

function wakePlayButton(button) {
  const control = everyControl.find(({ holder }) => holder.contains(button));
  const last = control.words.length - 1;
  const pause = Math.min(Math.max(WHOLE_RUN / last, SHORTEST_STOP), LONGEST_STOP);
  let timer;
  let isStepping = false;

  function show(isPlaying) {
    clearTimeout(timer);
    button.classList.toggle("playing", isPlaying);
    button.ariaLabel = isPlaying ? say("Pause") : say("Play");
    // A screen reader would otherwise read out the passage at every stop.
    for (const passage of document.querySelectorAll(".explorable > [aria-live]")) passage.ariaLive = isPlaying ? "off" : "polite";
  }

  function stepTo(option) {
    show(option < last);
    isStepping = true;
    choose(new Map([[control, option]]));
    isStepping = false;
    if (option < last) timer = setTimeout(stepTo, pause, option + 1);
  }

  function stop({ target, type, key }) {
    const pressesButton = target === button && (type === "pointerdown" || key === " " || key === "Enter");
    if (button.matches(".playing") && !isStepping && !pressesButton) show(false);
  }

  button.disabled = false;
  button.addEventListener("click", () => {
    if (button.matches(".playing")) show(false);
    else stepTo(control.chosen < last ? control.chosen + 1 : 0);
  });
  for (const type of ["pointerdown", "keydown", "statechange", "visibilitychange"]) {
    document.addEventListener(type, stop, { capture: true });
  }
}
