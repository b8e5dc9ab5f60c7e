// Holds the figure still, so that it is drawn the same each time, and gives its height.
for (const drawing of document.querySelectorAll("svg")) {
  drawing.pauseAnimations();
  drawing.setCurrentTime(0);
}
for (const animation of document.getAnimations()) {
  if (animation.effect.getComputedTiming().endTime === Infinity) animation.cancel();
  else animation.finish();
}
document.getElementById("sheet:").getBoundingClientRect().height;
