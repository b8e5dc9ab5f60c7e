// Starts each widget when it nears the screen. Everything arrives as a script, which file:// allows.

const libraryArrivals = new Map();

// A file that did not arrive. Unlike an error in the script, this may pass.
class LoadError extends Error {}

function attach(tag, attributes) {
  return new Promise((resolve, reject) => {
    const element = Object.assign(document.createElement(tag), attributes);
    element.onload = () => resolve(element);
    element.onerror = () => {
      element.remove();
      reject(new LoadError(`${attributes.src ?? attributes.href} could not be loaded`));
    };
    document.head.append(element);
  });
}

async function load(src) {
  const script = await attach("script", { src });
  script.remove(); // so that the page does not hold on to its data
  return script.payload;
}

async function loadInOrder(libraries) {
  for (const address of libraries) {
    if (!libraryArrivals.has(address)) libraryArrivals.set(address, load(address));
    await libraryArrivals.get(address).catch((error) => {
      libraryArrivals.delete(address);
      throw error;
    });
  }
}

async function bytesOf(file) {
  if (typeof file?.$file !== "string") throw new TypeError("page.bytes takes a measured file from page.data");
  const text = atob(await load(file.$file));
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

// Each part is parsed when it is first read in a state, and is the same object from then on.
function dataReader(parts, controls) {
  const getter = (part) => {
    const parsed = new Map();
    return () => {
      const variant = controls.variant(part);
      if (!parsed.has(variant)) parsed.set(variant, JSON.parse(part.variants[variant]));
      return parsed.get(variant);
    };
  };
  if (parts[0]?.name === null) return getter(parts[0]);
  const data = {};
  for (const part of parts) Object.defineProperty(data, part.name, { get: getter(part), enumerable: true });
  return () => data;
}

// Takes a widget down. What it drew might no longer agree with the controls.
function breaker(frame) {
  const { script, source } = JSON.parse(frame.dataset.widget);
  return (error, line = lineOf(error, script)) => {
    console.error(error);
    frame.dataset.state = "failed";
    if (error instanceof LoadError) return offerRetry(frame);
    const place = source ? `${source}${line ? `:${line}` : ""}: ` : ""; // only the preview names the source
    const reason = `${place}${error?.message ?? error}`;
    frame.nextElementSibling.textContent = say("This figure stopped working ({reason}).", { reason });
  };
}

function inFull(address) {
  return new URL(address, document.baseURI).href;
}

// The line of the script at which it threw, or called what did.
function lineOf(error, script) {
  return parseInt(String(error?.stack).split(`${inFull(script)}:`)[1]);
}

// It starts afresh at a press, when the connection is back, and when the reader comes back to it.
function offerRetry(frame) {
  const button = Object.assign(document.createElement("button"), { textContent: say("Try again") });
  frame.nextElementSibling.replaceChildren(say("This figure could not be loaded."), " ", button);
  button.onclick = () => start(frame);
  unloaded.add(frame);
}

// Errors in the widget's own handlers and timers. From file://, a browser does not say whose they are.
function watchErrors(frame) {
  const [own, fail] = [inFull(JSON.parse(frame.dataset.widget).script), breaker(frame)];
  const blame = (event, error) => {
    if (event.filename !== own && !String(error?.stack).includes(own)) return;
    event.preventDefault();
    fail(error, event.filename === own ? event.lineno : undefined);
  };
  addEventListener("error", (event) => blame(event, event.error));
  addEventListener("unhandledrejection", (event) => blame(event, event.reason));
}

function pageFor(frame, stage, parts, fail) {
  const controls = measurepress.controls(frame);
  const readData = dataReader(parts, controls);
  return {
    get data() {
      return readData();
    },
    get controls() {
      return controls.values;
    },
    set: controls.set,
    bytes: bytesOf,
    onChange(listener) {
      const call = async () => frame.dataset.state === "failed" || !stage.isConnected || listener();
      controls.onChange(() => call().catch(fail));
    },
  };
}

async function mountOn(frame, fail) {
  const { libraries, styles, script, data } = JSON.parse(frame.dataset.widget);
  const sheets = styles.map((href) => attach("link", { rel: "stylesheet", href }));
  const [open, parts] = await Promise.all([load(script), load(data), loadInOrder(libraries), ...sheets]);
  if (frame.dataset.state === "failed") return;
  if (!open) throw new SyntaxError("its script could not be read");
  frame.dataset.state = "starting";
  const stage = frame.querySelector(":scope > .stage");
  await open()(stage, pageFor(frame, stage, parts, fail));
  if (frame.dataset.state === "starting") frame.dataset.state = "up";
}

function start(frame) {
  if (!unloaded.delete(frame)) return;
  if (frame.dataset.state === "failed") {
    // An earlier try may have drawn on its stage, and left listeners there.
    const stage = frame.querySelector(":scope > .stage");
    stage.replaceWith(stage.cloneNode());
    frame.nextElementSibling.replaceChildren();
    delete frame.dataset.state;
  }
  const fail = breaker(frame);
  mountOn(frame, fail).catch(fail);
}

const unloaded = new Set(document.querySelectorAll("[data-widget]"));
const watcher = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => start(entry.target)),
  { rootMargin: "600px" },
);
for (const frame of unloaded) {
  watchErrors(frame);
  watcher.observe(frame);
}
addEventListener("online", () => document.querySelectorAll('[data-widget][data-state="failed"]').forEach(start));
