// Joins keys, buttons and the item editor to the actions.

import * as act from "./actions.js";
import { link } from "./server.js";
import { items, group, state } from "./state.js";
import { $, CHOICE_KEYS, counted, draw, fail, say } from "./view.js";

const STEP = 0.25;
const PAUSE_BEFORE_SAVING = 500; // ms, while a comment is typed
const PAUSE_BETWEEN_LOOKS = 1000; // ms

// Actions run in turn, so a key pressed early lands on the answer that it was meant for.
let turn = Promise.resolve();
let choosingItem = false;
let edited = null;
let commentTimer = null;
let commentBegun = false; // so that undo takes back the whole of it

function run(action) {
  turn = turn.then(() => $("failure").open || action()).catch(fail);
}

const KEYS = {
  Enter: act.next,
  ArrowLeft: act.back,
  ArrowRight: () => act.step(1),
  0: act.zero,
  f: act.full,
  "+": () => act.adjust(STEP),
  "=": () => act.adjust(STEP),
  "-": () => act.adjust(-STEP),
  c: () => $("comment").focus(),
  a: () => openEditor(null),
  e: () => {
    choosingItem = true;
    say("Press the number of the item to edit.");
  },
  r: act.reuse,
  u: act.undo,
  w: act.toggleWhole,
  n: act.showNames,
  q: () => act.openQuestion(),
  ...Object.fromEntries(CHOICE_KEYS.map((key, index) => [key, () => act.choose(index)])),
};

function press(key, typed = "") {
  run(() => {
    const field = document.activeElement;
    if (field.matches("textarea, input")) return typeAhead(field, typed);
    if (key === null) return;
    const editing = choosingItem;
    choosingItem = false;
    say("");
    if (!state.shown && key !== "q") return;
    if (typeof key !== "number") return KEYS[key]();
    return editing ? items()[key] && openEditor(items()[key]) : act.toggle(key);
  });
}

// Text that was typed while its field was still waiting to open is text, not commands.
function typeAhead(field, typed) {
  if (typed.length !== 1) return;
  field.value += typed;
  field.dispatchEvent(new Event("input"));
}

// A key's name in KEYS, or the place of a rubric item.
function meaning(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (/^[1-9]$/.test(key)) return key - 1;
  if (Object.hasOwn(KEYS, key)) return key;
  const digit = /^Digit([1-9])$/.exec(event.code);
  return digit ? digit[1] - 1 + (event.shiftKey ? 9 : 0) : null;
}

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if (event.target === $("comment")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
      event.preventDefault();
      $("reading").focus();
    }
    return;
  }
  const undoing = (event.ctrlKey || event.metaKey) && event.key === "z";
  if (!undoing && (event.ctrlKey || event.metaKey || event.altKey)) return;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  const key = undoing ? "u" : meaning(event);
  if (key !== null) event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) press(key, event.key);
});

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, summary");
  if (!target || target.closest("dialog")) return;
  $("reading").focus(); // so that Enter moves on, and does not click again
  const { key, toggle, edit, choose, question } = target.dataset;
  if (key) press(key);
  else if (toggle) press(Number(toggle));
  else if (edit) run(() => openEditor(items()[edit]));
  else if (choose) run(() => act.choose(Number(choose)));
  else if (question) run(() => act.openQuestion(question));
});

function saveComment() {
  clearTimeout(commentTimer);
  if (!state.typing) return;
  state.typing = false;
  if (state.shown) act.comment($("comment").value.trim(), commentBegun);
  commentBegun = true;
}

$("comment").addEventListener("focus", () => (commentBegun = false));
$("comment").addEventListener("blur", saveComment);
$("comment").addEventListener("input", () => {
  clearTimeout(commentTimer);
  commentTimer = setTimeout(saveComment, PAUSE_BEFORE_SAVING);
  if (state.typing) return;
  state.typing = true;
  draw();
});

function openEditor(item) {
  edited = item;
  $("editor-title").textContent = item ? "Edit the item" : "Add an item";
  $("editor-note").textContent = item
    ? `This changes the mark of everyone who has it: ${counted(item.uses, "student")} here.`
    : "This answer will get it.";
  $("item-comment").value = item?.value.comment ?? "";
  const most = state.question.points;
  Object.assign($("item-points"), { min: -most, max: most, value: item?.value.points ?? 0 });
  $("remove").hidden = !item;
  $("editor").showModal();
}

function closeEditor(value) {
  $("editor").close();
  $("reading").focus();
  const item = edited;
  if (!value) return;
  run(() =>
    act.saveItem(item, value).catch((error) => {
      $("editor-note").textContent = `Not saved. ${error.message}`;
      $("editor").showModal(); // with what was typed
    }),
  );
}

$("editor").addEventListener("submit", (event) => {
  event.preventDefault();
  closeEditor({ points: $("item-points").valueAsNumber, comment: $("item-comment").value.trim() });
});
$("cancel").addEventListener("click", () => closeEditor(null));
$("remove").addEventListener("click", () => closeEditor({ ...edited.value, removed: true }));

$("reload").addEventListener("click", () => $("failure").close());
$("failure").addEventListener("close", () => {
  $("reading").focus();
  run(act.recover);
});
addEventListener("beforeunload", (event) => {
  saveComment();
  if (link.unsaved.length) event.preventDefault();
});

async function watch() {
  if (await act.look()) run(() => act.refresh().catch((error) => link.trouble || fail(error)));
  await turn;
  setTimeout(watch, PAUSE_BETWEEN_LOOKS);
}

$("reading").focus();
run(() => act.load(decodeURIComponent(location.hash.slice(1))));
turn.then(watch);
