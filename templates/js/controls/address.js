// Keeps the controls and the page's address in step, in both directions.

// Safari allows 100 changes of the address in 10 seconds, which a dragged slider would exceed.
const ADDRESS_PAUSE = 120;
let addressTimer;

function wakeAddress() {
  function follow() {
    const starts = everyControl.map((control) => [control, control.start]);
    choose(new Map([...starts, ...choicesIn(location.search)]));
    showState();
    remember();
  }
  follow();
  addEventListener("popstate", follow);
  addEventListener("pageshow", showState);
  // A link may be about to leave this entry of the history.
  addEventListener("click", remember, { capture: true });
  addEventListener("beforeunload", remember);
  addEventListener("click", followSettingLink);
}

// A link such as "?tags=off#experiment" moves the controls that it names, with no reload. Back undoes it.
function followSettingLink(event) {
  const link = event.target.closest?.("a[href*='?']");
  const isPlainClick = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey || event.defaultPrevented);
  if (!link || !isPlainClick || link.target || link.host !== location.host || link.pathname !== location.pathname) return;
  event.preventDefault();
  history.pushState(null, "");
  choose(choicesIn(link.search));
  remember();
  if (link.hash) location.replace(Object.assign(new URL(location.href), { hash: link.hash }));
}

function choicesIn(query) {
  const asked = new URLSearchParams(query);
  const named = everyControl.filter((control) => asked.has(control.name));
  const choices = named.map((control) => [control, optionCalled(control, asked.get(control.name))]);
  return new Map(choices.filter(([, option]) => option >= 0));
}

function rememberSoon() {
  if (addressTimer || !remember()) return;
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    rememberSoon();
  }, ADDRESS_PAUSE);
}

// Returns whether the address was behind. A browser may refuse the change, so the caller looks again.
function remember() {
  const query = new URLSearchParams(location.search);
  const before = String(query);
  for (const { name, words, start, chosen } of everyControl) {
    if (chosen === start) query.delete(name);
    else query.set(name, withHyphens(words[chosen]));
  }
  if (String(query) === before) return false;
  try {
    history.replaceState(history.state, "", Object.assign(new URL(location.href), { search: query }));
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
  return true;
}
