// Draws the state. Only HTML that the server has made safe goes into innerHTML.

import { link } from "./server.js";
import {
  choice, group, isMark, itemInConflict, items, needsMark, overtaken, state, unsavedFor,
} from "./state.js";

export const $ = (id) => document.getElementById(id);
export const CHOICE_KEYS = ["x", "y", "z"];

export const number = (value) => String(Number(value.toFixed(4))).replace("-", "−");
const signed = (value) => (value > 0 ? "+" : "") + number(value);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function button(data, className, ...children) {
  const made = element("button", className, ...children);
  Object.assign(made.dataset, data);
  return made;
}

const key = (name) => element("kbd", "", name);
const notice = (kind, ...children) => element("div", `notice ${kind}`, ...children);

export function say(text) {
  $("status").textContent = text;
}

export function fail(error) {
  $("failure-text").textContent = error.message;
  if (!$("failure").open) $("failure").showModal();
  if (state.question) drawSaved();
}

export function drawQuestion() {
  const { title, name, prompt, model } = state.question;
  document.title = `${name}: marking`;
  $("title").textContent = title;
  $("prompt").innerHTML = prompt;
  $("model").innerHTML = model;
}

export function drawWaiting(waiting) {
  $("answer").dataset.group = (!waiting && state.shown?.group) || "";
}

export function drawAnswer(html) {
  $("answer").innerHTML = html;
  drawWaiting(false);
  $("reading").scrollTop = 0;
}

export function draw() {
  drawProgress();
  drawSaved();
  if (!group()) $("place").textContent = "Nobody has handed in an answer";
  if (!state.shown) return;
  const rubric = items();
  drawHeadings();
  $("notices").replaceChildren(...notices(rubric));
  $("items").replaceChildren(...rubric.map(itemRow));
  const { zero, extra, comment } = choice();
  $("zero").ariaPressed = zero;
  $("whole").ariaPressed = state.whole;
  $("extra").textContent = extra === null ? "Adjust" : signed(extra);
  if (document.activeElement !== $("comment")) $("comment").value = comment;
}

function drawSaved() {
  const { trouble, unsaved } = link;
  const count = counted(unsaved.length, "change");
  const saving = unsaved.length || state.typing;
  if (trouble) $("saved").textContent = saving ? "Not saved" : "Not connected";
  else $("saved").textContent = saving ? "Saving…" : `Saved, as ${state.question.marker}`;
  $("saved").className = trouble ? "alarm" : "quiet";
  const kept = unsaved.length ? ` This browser keeps ${count} until then.` : "";
  $("trouble").textContent = trouble + kept;
  $("trouble").hidden = !trouble;
}

function drawProgress() {
  const { groups, left, name } = state.question;
  left[name] = groups.filter(needsMark).length;
  $("bar").max = groups.length || 1;
  $("bar").value = groups.length - left[name];
  $("progress").textContent = `${groups.length - left[name]} of ${groups.length} marked`;
  if ($("onward")) $("onward").hidden = Object.values(left).some(Boolean) || link.unsaved.length > 0;
  $("questions").replaceChildren(
    ...Object.entries(left).map(([each, count]) => {
      const rest = element("span", "quiet", count ? `${count} left` : "done");
      const tab = button({ question: each }, "", each, rest);
      tab.ariaPressed = each === name;
      return tab;
    }),
  );
}

function drawHeadings() {
  const { size, points, blank, hold, versions, overrides } = group();
  const names = state.shown?.names ?? [];
  $("place").textContent = `Answer ${state.index + 1}`;
  $("who").textContent = [size > 1 ? `The same from ${size} students` : "", names.join("; ")]
    .filter(Boolean)
    .join(": ");
  const unsaved = unsavedFor(group());
  if (unsaved && !link.trouble) return; // the server does the sums
  const shown = unsaved ? null : (points ?? (blank && !hold ? 0 : null));
  const most = number(state.question.points);
  $("score").textContent = `${shown === null ? "–" : number(shown)} / ${most}`;
  if (unsaved) $("by").textContent = "not saved";
  else if (overrides.length === size) $("by").textContent = "an override counts instead";
  else if (points !== null) $("by").textContent = `marked by ${versions[0].marker}`;
  else if (shown !== null) $("by").textContent = "left blank";
  else if (hold) $("by").textContent = hold === "rubric" ? "to be checked" : "held for a conflict";
  else if (choice().items.length || choice().extra) $("by").textContent = "give F, 0 or some points";
  else $("by").textContent = "not marked";
}

function itemRow(item, index) {
  const name = index < 9 ? `${index + 1}` : index < 18 ? `⇧${index - 8}` : "";
  const toggle = button(
    { toggle: index },
    "item",
    key(name),
    element("b", "", signed(item.value.points)),
    element("span", "", item.value.comment, item.value.removed ? " (removed)" : ""),
  );
  toggle.ariaPressed = choice().items.includes(item.id);
  const edit = button({ edit: index }, "edit quiet", "Edit", element("small", "", `${item.uses}×`));
  edit.title = `${counted(item.uses, "student")} with this item`;
  return element("div", "item-row", toggle, edit);
}

function describe(value, rubric) {
  const parts = rubric.flatMap((item, i) => (value.items.includes(item.id) ? [`item ${i + 1}`] : []));
  if (value.extra) parts.push(`adjusted ${signed(value.extra)}`);
  if (value.comment) parts.push(`“${value.comment}”`);
  return parts.length ? ` (${parts.join(", ")})` : "";
}

function conflict(title, texts) {
  const choices = texts.map((text, index) =>
    button({ choose: index }, "", key(CHOICE_KEYS[index]?.toUpperCase() ?? ""), text),
  );
  return notice("conflict", title, ...choices);
}

function* conflicts(rubric) {
  const { hold, versions } = group();
  const item = itemInConflict();
  const texts = versions.map(({ marker, points, choice }) => {
    return `${marker}: ${points === null ? "no points yet" : number(points)}${describe(choice, rubric)}`;
  });
  if (item) {
    const options = item.versions.map(({ marker, value: { removed, points, comment } }) => {
      const who = marker === undefined ? "Keep it" : marker || "The set";
      return `${who}: ${removed ? "remove it" : `${signed(points)} ${comment}`}`;
    });
    const what = item.value.removed ? "was removed, but is in use" : "was changed in different ways";
    const place = rubric.findIndex((each) => each.id === item.id) + 1;
    yield conflict(`Item ${place} ${what} (${counted(item.uses, "student")}). Choose one:`, options);
  } else if (hold === "conflict") {
    yield conflict("Markers disagree. Keep one, or mark it yourself and keep that:", texts);
  } else if (overtaken()) {
    yield conflict("This was marked while you had it open. Go on from that, or give your own:", texts);
  }
}

function* notices(rubric) {
  const { value, hold, earlier, outWith, blank, size, overrides } = group();
  const open = !hold && !isMark(value) && !isMark(choice());
  yield* conflicts(rubric);
  if (hold === "rubric") {
    const text = "The question's rubric has changed since this was marked. Mend the mark, or keep it.";
    yield notice("", text, button({ key: "r" }, "", key("R"), "Keep this mark"));
  }
  if (earlier && open) {
    const was = `${number(earlier.points)}${describe(earlier.verdict, rubric)}`;
    const text = `Changed in a resubmission. ${earlier.marker} gave the earlier answer ${was}.`;
    yield notice("", text, button({ key: "r" }, "", key("R"), "Reuse that mark"));
  }
  for (const { points, of_total, author, reason } of overrides) {
    const whose = size > 1 ? "one of these students" : "this student";
    const what = `${of_total ? "the total" : "this question"} to ${number(points)} for ${whose}`;
    yield notice("", `${author} set ${what}, whatever the mark: ${reason}`);
  }
  if (outWith && open) yield notice("", `This is in ${outWith}'s share.`);
  if (blank) {
    const all = size > 1 ? ` A mark or a comment goes to all ${size} students.` : "";
    yield notice("", `Left blank. It gets 0 unless you mark it.${all}`);
  }
  if (!state.shown.found) {
    yield notice("", "The answer was not found in its place, so this is the whole notebook.");
  }
  if (state.question.rubricIsBehind) {
    yield notice("", "The set has a newer rubric. It comes in with the next regrade.");
  }
}
