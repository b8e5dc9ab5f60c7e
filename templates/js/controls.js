// The page's controls: which option each has chosen, and the interface through which scripts follow them.

// From an explorable, or the document for the whole page, to its `controls` and its changing `slots`.
const scopes = new Map();
const everyControl = [];

function readScopes() {
  const specs = JSON.parse(document.getElementById("page:states")?.textContent ?? "{}");
  const page = specs[""] ?? { controls: [], slots: [] };
  scopes.set(document, page);
  everyControl.push(...page.controls);
  for (const element of document.querySelectorAll("[data-explorable]")) {
    const { controls, slots } = specs[element.id];
    scopes.set(element, { controls: [...page.controls, ...controls], slots });
    everyControl.push(...controls);
  }
  for (const control of everyControl) {
    control.chosen = control.start;
    control.values ??= valuesOf(control);
  }
}

function scopeOf(element) {
  return scopes.get(element?.closest("[data-explorable]")) ?? scopes.get(document);
}

// Every change goes through here, so inputs, numbers, charts and the address cannot part ways.
// `choices` maps controls to the indices of their options.
function choose(choices) {
  const moved = [...choices.keys()].filter((control) => control.chosen !== choices.get(control));
  for (const control of moved) control.chosen = choices.get(control);
  if (!moved.length) return;
  showState();
  rememberSoon();
  document.dispatchEvent(new CustomEvent("statechange", { detail: moved }));
}

// In the address, the later of two controls with one name has its explorable's anchor and a dot before it.
function plainName(control) {
  return control.name.split(".").at(-1);
}

// Exact values are published only for widgets; elsewhere, a value is what the reader sees.
function valuesOf({ words }) {
  const numbers = words.map(numberIn);
  return numbers.some(Number.isNaN) ? words : numbers;
}

// A reader sees a true minus, but types a hyphen, and so does the page's address.
function withHyphens(word) {
  return word.replaceAll("−", "-");
}

function numberIn(word) {
  const plain = withHyphens(word.replaceAll(",", ""));
  return /^-?\d+(\.\d+)?$/.test(plain) ? Number(plain) : NaN;
}

// The index of the option with this label, or -1. "20000" finds "20,000".
function optionCalled({ words }, text) {
  const labelled = words.map(withHyphens).indexOf(withHyphens(text));
  return labelled >= 0 ? labelled : words.findIndex((word) => numberIn(word) === numberIn(text));
}

function optionFor(control, value) {
  const wanted = JSON.stringify(value);
  const exact = control.values.findIndex((each) => JSON.stringify(each) === wanted);
  return exact < 0 ? optionCalled(control, String(value)) : exact;
}

function controlsAt(element) {
  const { controls } = scopeOf(element);
  return {
    get values() {
      return Object.fromEntries(controls.map((control) => [plainName(control), control.values[control.chosen]]));
    },
    set(name, value) {
      const control = controls.findLast((each) => plainName(each) === name);
      if (!control) throw new RangeError(`there is no control '${name}' here`);
      const option = optionFor(control, value);
      if (option < 0) throw new RangeError(`'${value}' is not an option of ${name}`);
      choose(new Map([[control, option]]));
    },
    // For the theme's own blocks: several at once, by the numbers of the controls and of their options.
    choose(options) {
      choose(new Map(Object.entries(options).map(([index, option]) => [controls[index], option])));
    },
    variant: (lookup) => variantFor(lookup, element),
    onChange(listener) {
      document.addEventListener("statechange", ({ detail: moved }) => {
        if (moved.some((control) => controls.includes(control))) listener();
      });
    },
  };
}
