// The options of one question: arranging them for a text, and reading the answer from them.

const options = document.getElementById("options");
const none = document.getElementById("none");
const other = document.getElementById("other");
const labelled = [...options.querySelectorAll("[data-label]")];
const pressed = () => [...options.querySelectorAll("[aria-pressed=true]")];
const labelOf = (button) => button.closest("[data-label]").dataset.label;
const { kind } = document.querySelector("main").dataset;

export const isWheel = Boolean(options.querySelector("[data-petals]"));

export function arrange(shortlist) {
  const suggested = shortlist.map((name) => labelled.find((each) => each.dataset.label === name)).filter(Boolean);
  const rest = labelled.filter((each) => !suggested.includes(each));
  for (const button of pressed()) button.ariaPressed = "false";
  for (const each of labelled) each.classList.toggle("suggested", suggested.includes(each));
  if (isWheel) return light(suggested);
  if (!other) return options.prepend(...suggested, ...rest);
  // The neutral option is always at hand. What "Other" reveals comes after it, so that nothing moves sideways.
  const atHand = shortlist.length ? [...rest.filter((each) => "neutral" in each.dataset), none].filter(Boolean) : [];
  const behind = [...rest, none].filter((each) => each && !atHand.includes(each));
  options.append(...suggested, ...atHand, other, ...behind);
  other.hidden = !(shortlist.length && behind.length);
  for (const each of options.children) if (each !== other) each.hidden = !other.hidden && behind.includes(each);
}

function light(suggested) {
  const lit = new Set(suggested.flatMap((each) => each.dataset.petals.split(" ")));
  for (const each of labelled) {
    const isLit = suggested.includes(each) || lit.has(each.dataset.petals) || "neutral" in each.dataset;
    each.classList.toggle("unlit", suggested.length > 0 && !isLit);
  }
}

export function showTheRest() {
  for (const each of options.children) each.hidden = each === other;
}

export function press(button) {
  const isOn = kind === "several" || button === none ? button.ariaPressed !== "true" : true;
  const isRival = (each) => kind === "one" || [each, button].includes(none) || labelOf(each) === labelOf(button);
  for (const each of pressed().filter(isRival)) each.ariaPressed = "false";
  button.ariaPressed = String(isOn);
  button.hidden = false;
}

// Each label with its level, {} for "No emotion", or undefined while the answer is not whole.
export function answer() {
  const chosen = pressed();
  if (chosen.includes(none)) return {};
  const needed = kind === "one" || kind === "several" ? 1 : labelled.length;
  if (chosen.length >= needed) return Object.fromEntries(chosen.map((each) => [labelOf(each), Number(each.value)]));
}
