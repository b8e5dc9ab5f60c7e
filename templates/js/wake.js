// The files of this folder are joined in the order of their names; this one starts the others.
// The subfolders, and math.js, are joined in only for pages that need them.

readScopes();
if (everyControl.length) wakeControls();
if (typeof wakePlayButton === "function") document.querySelectorAll("button.play").forEach(wakePlayButton);
window.measurepress = { controls: controlsAt };
if (typeof wakeCharts === "function") wakeCharts();
wakePopups();
wakeMargin();
wakeContents();
if (typeof wakeSearch === "function") wakeSearch();
// The scripts of blocks come after this one, and must hear it if a found phrase needs other settings.
if (typeof showFound === "function") addEventListener("DOMContentLoaded", showFound);

// The math font is large, so it waits until the first still has arrived and been painted.
if (typeof wakeMath === "function") addEventListener("load", () => requestAnimationFrame(() => setTimeout(wakeMath)));
