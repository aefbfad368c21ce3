// Every page works without this. It adds refreshing, copying, and two courtesies to forms.
const main = document.querySelector("main");

async function refresh() {
  const offline = document.getElementById("offline");
  try {
    if (!document.hidden) await renew(await fetch(location.href, { headers: { Accept: "text/html" } }));
    offline.hidden = true;
  } catch {
    offline.hidden = false;
  }
  setTimeout(refresh, 1000 * main.dataset.refresh);
}

async function renew(response) {
  if (response.status >= 500) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.querySelector("main")?.dataset.page !== main.dataset.page) return location.replace(response.url.split("#")[0]);
  for (const part of main.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.innerHTML === (part.served ?? part.innerHTML) || isBeingRead(part)) continue;
    // The same element, by its place, keeps the keyboard's focus and its scrolling.
    const all = () => [...part.querySelectorAll("a, button, summary, [tabindex]")];
    const focused = all().indexOf(document.activeElement);
    const scrolls = all().map((each) => each.scrollLeft);
    part.served = fresh.innerHTML;
    part.replaceChildren(...fresh.childNodes);
    all().forEach((each, place) => (each.scrollLeft = scrolls[place] ?? 0));
    all()[focused]?.focus({ preventScroll: true });
  }
}

function isBeingRead(part) {
  const selection = getSelection();
  return part.querySelector("details[open]") || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

async function copy(button) {
  const words = (button.dataset.words ??= button.textContent);
  // Over plain HTTP a browser keeps its clipboard from us.
  if (!navigator.clipboard) return prompt("Copy this:", button.dataset.copy.replaceAll("\n", "  "));
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = document.getElementById("said").textContent = "Copied";
  setTimeout(() => {
    button.textContent = words;
    document.getElementById("said").textContent = "";
  }, 1500);
}

if (main.dataset.refresh) setTimeout(refresh, 1000 * main.dataset.refresh);
document.getElementById("problems")?.focus();
document.addEventListener("click", ({ target }) => target.dataset.copy && copy(target));

document.addEventListener("change", ({ target }) => {
  // The server would have to take all of it before it could refuse.
  if (target.files?.[0]?.size > Number(target.dataset.mostBytes)) {
    target.value = "";
    target.setCustomValidity(target.dataset.tooLarge);
    target.reportValidity();
  } else if (target.files) target.setCustomValidity("");
});
document.addEventListener("submit", ({ submitter }) => submitter?.classList.add("busy"));
addEventListener("pageshow", () => document.querySelector(".busy")?.classList.remove("busy"));
