// Shows a note, a reference, a check or a number's source beside its mark. Without this, they are links.

const MARKS = "a.measured, a.check-mark, a[role='doc-noteref'], a[role='doc-biblioref']";

function entryOf(mark) {
  return document.getElementById(decodeURIComponent(mark.hash.slice(1)));
}

function copyOf(entry) {
  const copy = document.createElement(entry.tagName === "LI" ? "div" : entry.tagName);
  copy.append(...entry.cloneNode(true).childNodes);
  for (const part of copy.querySelectorAll(".back, figure, .explorable")) part.remove();
  for (const part of copy.querySelectorAll("[id]")) part.removeAttribute("id");
  return copy;
}

function wakePopups() {
  const popup = Object.assign(document.createElement("div"), { className: "popup", role: "dialog", tabIndex: -1 });
  if (!popup.showPopover) return;
  popup.popover = "auto";
  document.body.append(popup);
  let opener;
  let wasOpen = false;

  // A press outside closes the pop-up before its click arrives, which must then not open it again.
  for (const press of ["pointerdown", "keydown"]) {
    document.addEventListener(press, () => (wasOpen = popup.matches(":popover-open")), { capture: true });
  }

  document.addEventListener("click", (event) => {
    const mark = event.target.closest(MARKS);
    if (!mark || event.metaKey || event.ctrlKey) {
      if (event.target.closest(".popup a")) popup.hidePopover();
      return;
    }
    event.preventDefault();
    if (mark === opener && wasOpen) {
      popup.togglePopover(false);
      return;
    }
    const others = mark.dataset.also?.split(" ").map((id) => document.getElementById(id)) ?? [];
    const entries = [entryOf(mark), ...others];
    if (!popup.contains(mark)) opener = mark;
    popup.ariaLabel = entries[0].closest("section").querySelector("h2").textContent;
    const machines = entries.flatMap((entry) => entry.closest(".runs")?.firstElementChild ?? []);
    popup.replaceChildren(...[...entries, ...new Set(machines)].map(copyOf));
    popup.togglePopover(true);
    placeBeside(popup, opener.getBoundingClientRect());
    popup.focus({ preventScroll: true });
  });

  // Leaving it by keyboard carries on from the mark, not from the end of the page.
  popup.addEventListener("keydown", (event) => {
    const last = [popup, ...popup.querySelectorAll("a, [tabindex]")].at(-1);
    const leaving = event.key === "Tab" && event.target === (event.shiftKey ? popup : last);
    if (event.key !== "Escape" && !leaving) return;
    event.preventDefault();
    popup.hidePopover();
    opener.focus({ preventScroll: true });
  });
}

// Below the mark if it fits, else on the side with more room. What does not fit there scrolls.
function placeBeside(popup, box) {
  const [gap, edge] = [8, 12];
  const roomBelow = innerHeight - box.bottom - gap - edge;
  const roomAbove = box.top - gap - edge;
  popup.style.maxHeight = "";
  const above = popup.offsetHeight > roomBelow && roomAbove > roomBelow;
  popup.style.maxHeight = `min(60vh, ${above ? roomAbove : roomBelow}px)`;
  popup.scrollTop = 0;
  const { offsetWidth: width, offsetHeight: height } = popup;
  const left = Math.min(box.left + box.width / 2 - width / 2, document.documentElement.clientWidth - width - edge);
  popup.style.left = `${Math.max(left, edge) + scrollX}px`;
  popup.style.top = `${(above ? box.top - height - gap : box.bottom + gap) + scrollY}px`;
}
