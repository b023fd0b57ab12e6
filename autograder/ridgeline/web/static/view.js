// Draws the state. Only HTML that the server has made safe goes into innerHTML.

import { isMark, items, needsMark, group, state, choice } from "./state.js";

export const $ = (id) => document.getElementById(id);
export const CHOICE_KEYS = ["x", "y", "z"];

const number = (value) => String(Number(value.toFixed(4))).replace("-", "−");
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

export function drawQuestion() {
  const { title, name, prompt, model } = state.question;
  document.title = `${name}: marking`;
  $("title").textContent = title;
  $("prompt").innerHTML = prompt;
  $("model").innerHTML = model;
}

export function drawAnswer(html) {
  $("answer").innerHTML = html;
  $("answer").dataset.group = state.shown?.group ?? "";
  $("reading").scrollTop = 0;
}

export function draw() {
  drawProgress();
  if (!group()) {
    $("place").textContent = "Nobody has handed in an answer";
    return;
  }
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

function drawProgress() {
  const { groups, left, name, marker } = state.question;
  left[name] = groups.filter(needsMark).length;
  $("bar").max = groups.length || 1;
  $("bar").value = groups.length - left[name];
  $("progress").textContent = `${groups.length - left[name]} of ${groups.length} marked`;
  $("saved").textContent = state.unsaved ? "Saving…" : `Saved, as ${marker}`;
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
  const { size, points, blank, value, versions, saving } = group();
  const names = state.shown?.names ?? [];
  $("place").textContent = `Answer ${state.index + 1}`;
  $("who").textContent = [size > 1 ? `The same from ${size} students` : "", names.join("; ")]
    .filter(Boolean)
    .join(": ");
  if (saving) return; // the server does the sums
  const shown = points ?? (blank && value && !isMark(value) ? 0 : null);
  const most = number(state.question.points);
  $("score").textContent = `${shown === null ? "–" : number(shown)} / ${most}`;
  if (points !== null) $("by").textContent = `marked by ${versions[0].marker}`;
  else if (shown !== null) $("by").textContent = "left blank";
  else $("by").textContent = !value || isMark(value) ? "held for a conflict" : "not marked";
}

function itemRow(item, index) {
  const name = index < 9 ? `${index + 1}` : index < 18 ? `⇧${index - 8}` : "";
  const toggle = button(
    { toggle: index },
    "item",
    key(name),
    element("b", "", signed(item.value.points)),
    element("span", "", item.value.comment),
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

// One conflict at a time, the rubric's first, since marks depend on it.
export const itemInConflict = () => items().find((item) => item.versions.length > 1);

function* notices(rubric) {
  const { value, versions, earlier, outWith, blank } = group();
  const item = itemInConflict();
  if (item) {
    const texts = item.versions.map(({ marker, value: { removed, points, comment } }) => {
      return `${marker || "The set"}: ${removed ? "remove it" : `${signed(points)} ${comment}`}`;
    });
    yield conflict("A rubric item was changed in different ways. Keep one:", texts);
  } else if (value === null) {
    const texts = versions.map((each) => {
      const points = each.points === null ? "no points yet" : number(each.points);
      return `${each.marker}: ${points}${describe(each.value, rubric)}`;
    });
    yield conflict("Markers disagree. Keep one, or mark it afresh:", texts);
  }
  if (earlier && value && !isMark(value)) {
    const was = `${number(earlier.points)}${describe(earlier.verdict, rubric)}`;
    const text = `Changed in a resubmission. ${earlier.marker} gave the earlier answer ${was}.`;
    yield notice("", text, button({ key: "r" }, "", key("R"), "Reuse that mark"));
  }
  if (outWith && value && !isMark(value)) yield notice("", `This is in ${outWith}'s share.`);
  if (blank) yield notice("", "Left blank. It gets 0 unless you mark it.");
  if (state.shown && !state.shown.found) {
    yield notice("", "The answer was not found in its place, so this is the whole notebook.");
  }
}
