// The labelling screen. The next text is already here, so it appears while the last answer is on its way.

import { answer, arrange, isWheel, press, showTheRest } from "./options.js";

const SETTLE_MS = 250;
const POLL_MS = { fetching: 700, noTexts: 15_000 };
const LONGEST_PAUSE_MS = 8000;
const STANDING_EVERY = 5;

const main = document.querySelector("main");
const { address, kind } = main.dataset;
const ui = Object.fromEntries([...main.querySelectorAll("[id]")].map((each) => [each.id, each]));
const answersAtOnce = kind === "one" && !isWheel;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let state = JSON.parse(main.dataset.state);
let task, openedOther, feedback, poll, settling, undoEnds;
let saving = Promise.resolve();
let seenMs = 0;
let visibleSince;

function secondsInView() {
  if (visibleSince !== undefined) seenMs += performance.now() - visibleSince;
  visibleSince = document.hidden ? undefined : performance.now();
  return Math.round(seenMs) / 1000;
}

function tell(words = "", isGood = false) {
  ui.note.textContent = words;
  ui.note.classList.toggle("good", isGood);
}

// Every request can be repeated safely, so it is, until it is answered.
async function send(action, body) {
  // A preview goes round its texts.
  if (!address) return { ...state, tasks: [...state.tasks.slice(1), state.tasks[0]], done: (state.done + 1) % state.total };
  const posted = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  for (let pause = 250; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      const response = await fetch(`${address}/${action}`, { ...posted, keepalive: true, signal: AbortSignal.timeout(20_000) });
      if (response.status < 500 && response.status !== 429) {
        if (ui.note.textContent === ui.note.dataset.offline) tell();
        return response.ok ? await response.json() : { step: "elsewhere" };
      }
    } catch {}
    if (pause >= 1000) tell(ui.note.dataset.offline);
    await sleep(pause);
  }
}

function show(next) {
  [task, openedOther, seenMs, visibleSince] = [next, false, 0, undefined];
  ui.task.hidden = ui.answer.hidden = !task;
  ui.waiting.hidden = Boolean(task);
  ui.answer.disabled = false;
  ui.skip.hidden = !task || state.step === "qualifying";
  ui.next.hidden = !task || answersAtOnce;
  tell();
  if (!task) return;
  ui.text.textContent = task.text;
  ui.context.textContent = task.context;
  arrange(task.shortlist);
  scrollTo(0, 0);
  secondsInView();
  main.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => main.classList.remove("settling"), SETTLE_MS);
}

function follow(news) {
  clearTimeout(poll);
  if (news.feedback) {
    feedback = news;
    tell(news.feedback.words, news.feedback.is_right);
    ui.next.hidden = false;
    return;
  }
  // Every other step is a page of its own.
  if (news.step !== "qualifying" && news.step !== "work") return location.reload();
  const isNewCount = news.done !== state.done || news === state;
  state = news;
  if (!task || task.item !== state.tasks[0]?.item) show(state.tasks[0]);
  const position = state.total ? Math.min(state.done + 1, state.total) : state.done;
  ui.count.textContent = state.total ? `${position} ${ui.count.dataset.outOf.replace("{}", state.total)}` : position;
  Object.assign(ui.progress, { max: state.total || 1, value: state.total ? state.done : 0 });
  ui.stage.hidden = state.step !== "qualifying";
  ui.undo.hidden = state.step === "qualifying";
  ui.undo.disabled = !state.undo;
  clearTimeout(undoEnds);
  undoEnds = setTimeout(() => (ui.undo.disabled = true), 1000 * state.undo_seconds);
  if (isNewCount && (!ui.standing.textContent || state.done % STANDING_EVERY === 0)) showStanding();
  if (!task) {
    const reason = state.is_dry ? "noTexts" : "fetching";
    ui.waiting.textContent = ui.waiting.dataset[reason];
    poll = setTimeout(() => (saving = send("state", {}).then(follow)), POLL_MS[reason]);
  }
}

async function showStanding() {
  if (!address || state.step !== "work") return;
  const response = await fetch(`${address}/standing`).catch(() => undefined);
  if (response?.ok) ui.standing.textContent = await response.text();
}

async function submit(given) {
  if (ui.answer.disabled || !task) return;
  const body = { item: task.item, answer: given, opened_other: openedOther, seconds: secondsInView() };
  ui.answer.disabled = true;
  await saving;
  if (task?.item !== body.item) return;
  if (state.step === "work" && state.tasks[1]) show(state.tasks[1]);
  else task = undefined;
  saving = send("answer", body).then(follow);
}

async function undo() {
  ui.undo.disabled = ui.answer.disabled = true;
  await saving;
  clearTimeout(poll);
  task = undefined;
  saving = send("undo", { item: state.undo ?? "" }).then(follow);
}

function goOn() {
  if (feedback) {
    const news = { ...feedback, feedback: null };
    feedback = undefined;
    follow(news);
  } else if (answer()) submit(answer());
  else if (task) tell(ui.note.dataset.required);
}

function act(button) {
  if (button === ui.next) goOn();
  else if (button === ui.undo) undo();
  else if (button === ui.skip) submit(null);
  else if (button === ui.other) {
    openedOther ||= !button.hidden;
    showTheRest();
  } else if (ui.options.contains(button)) {
    press(button);
    // The wheel's names are small, so the chosen one is repeated.
    tell(isWheel ? [button.dataset.label, button.dataset.meaning].filter(Boolean).join(": ") : "", true);
    if (answersAtOnce) submit(answer());
  }
}

main.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail) button?.blur(); // After a mouse click, Enter goes on. It does not press the button again.
  if (button) act(button);
});

document.addEventListener("keydown", (event) => {
  const isEnter = event.key === "Enter";
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (isEnter ? !isModified && event.target.matches("button") : isModified) return;
  if (event.repeat || ui.guidelines.matches(":popover-open")) return;
  const key = (event.shiftKey && /^[a-z]$/i.test(event.key) ? "shift+" : "") + event.key.toLowerCase();
  const button = main.querySelector(`[data-key="${CSS.escape(key)}"]:enabled`);
  if (!button) return;
  event.preventDefault();
  act(button);
});

document.addEventListener("visibilitychange", secondsInView);
follow(state);
