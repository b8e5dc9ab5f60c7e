// Shows a token's value under the mouse, at a touch, and from the keyboard. A passage is one tab stop.

function spoken(token) {
  const text = token.textContent;
  if (text.trim()) return text;
  return text.includes("\n") ? say("line end") : say("space");
}

// The nearest token on the line above (-1) or below (1).
function onNextLine(tokens, from, direction) {
  const boxOf = (index) => tokens[index].getClientRects()[0];
  const start = boxOf(from);
  const distance = (index) => Math.abs(boxOf(index).left - start.left);
  const isApart = (index, box) => Math.abs(boxOf(index).top - box.top) > box.height / 2;
  let best = from;
  for (let index = from + direction; tokens[index]; index += direction) {
    if (!isApart(index, start)) continue;
    if (best !== from && isApart(index, boxOf(best))) break;
    if (best === from || distance(index) < distance(best)) best = index;
  }
  return best;
}

function wakeTokens(figure) {
  const tip = Object.assign(document.createElement("div"), { className: "token-value", ariaHidden: "true", hidden: true });
  figure.prepend(tip);
  let passage;
  let tokens;
  let current = 0;

  function label() {
    passage = figure.querySelector(".passage");
    tokens = [...passage.querySelectorAll(".token")];
    Object.assign(passage, { role: "listbox", tabIndex: 0, ariaOrientation: "horizontal" });
    tokens.forEach((token, index) => {
      Object.assign(token, { id: `${figure.id}:${index}`, role: "option" });
      token.ariaLabel = `${spoken(token)}: ${token.dataset.value}`;
    });
    if (!tip.hidden) show(current);
  }

  function hide() {
    tip.hidden = true;
    figure.querySelector(".current")?.classList.remove("current");
  }

  function show(index) {
    hide();
    current = Math.min(Math.max(index, 0), tokens.length - 1);
    const token = tokens[current];
    token.classList.add("current");
    passage.setAttribute("aria-activedescendant", token.id);
    Object.assign(tip, { textContent: token.dataset.value, hidden: false });
    const [box, frame] = [token.getClientRects()[0], figure.getBoundingClientRect()];
    const left = box.left - frame.left + (box.width - tip.offsetWidth) / 2;
    tip.style.left = `${Math.max(Math.min(left, frame.width - tip.offsetWidth), 0)}px`;
    tip.style.top = `${box.top - frame.top - tip.offsetHeight - 5}px`;
  }

  function placeAfter(key) {
    const forwards = passage.matches(":dir(rtl)") ? -1 : 1;
    if (key === "ArrowUp" || key === "ArrowDown") return onNextLine(tokens, current, key === "ArrowUp" ? -1 : 1);
    return { ArrowRight: current + forwards, ArrowLeft: current - forwards, Home: 0, End: tokens.length - 1 }[key];
  }

  for (const type of ["pointerover", "click"]) {
    figure.addEventListener(type, ({ target }) => {
      const token = target.closest(".token");
      if (token) show(tokens.indexOf(token));
    });
  }
  // A finger leaves as soon as it is lifted, and its value should stay.
  figure.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse" && !passage.matches(":focus-visible")) hide();
  });
  figure.addEventListener("focusin", ({ target }) => target === passage && show(current));
  figure.addEventListener("focusout", hide);
  figure.addEventListener("keydown", (event) => {
    if (event.target !== passage || event.altKey || event.metaKey) return;
    if (event.key === "Escape") hide();
    const place = placeAfter(event.key);
    if (place === undefined) return;
    event.preventDefault();
    show(place);
    tokens[current].scrollIntoView({ block: "nearest" });
  });
  figure.addEventListener("redraw", label);
  label();
}

document.querySelectorAll("figure.tokens").forEach(wakeTokens);
