// The build worked out every state. These two functions only look its answers up.

// `supposed` maps controls to options that are only being tried.
function variantFor(lookup, element, supposed) {
  const followed = lookup.controls.map((index) => scopeOf(element).controls[index]);
  const position = followed.reduce((at, control) => at * control.words.length + (supposed?.get(control) ?? control.chosen), 0);
  return lookup.table[position];
}

function unpack({ common, variants }, index) {
  const variant = variants[index];
  if (typeof variant === "string") return variant;
  return variant.map((piece) => (typeof piece === "string" ? piece : common.substr(...piece))).join("");
}
