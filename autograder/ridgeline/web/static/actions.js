// What keys and buttons do. The screen changes at once, and saves follow in order.

import {
  NO_MARK, call, fetchAnswer, isMark, items, needsMark, pathOf, group, state, upcoming, choice,
} from "./state.js";
import { $, counted, draw, drawAnswer, drawQuestion, itemInConflict, say } from "./view.js";

const FETCHED_AHEAD = 3;
let saves = Promise.resolve();
let failed = false;

export function fail(error) {
  failed = true;
  $("failure-text").textContent = error.message;
  if (!$("failure").open) $("failure").showModal();
}

export async function recover() {
  await saves;
  await load(state.question?.name, state.question && group()?.id);
  failed = false;
}

export async function load(name, stayOn) {
  const query = name ? `?name=${encodeURIComponent(name)}` : "";
  const question = await call(`question${query}`);
  if (question.name !== state.question?.name) state.trail = [];
  state.question = question;
  history.replaceState(null, "", `#${question.name}`);
  drawQuestion();
  const index = question.groups.findIndex((each) => each.id === stayOn);
  await show(index >= 0 ? index : (upcoming(1, -1)[0] ?? 0));
}

async function show(index, whole = false) {
  Object.assign(state, { index, whole, shown: null });
  drawAnswer("");
  draw();
  if (group()) {
    const { html, found, names } = await fetchAnswer(group(), whole);
    state.shown = { group: group().id, found, names };
    drawAnswer(html);
    const ahead = [...upcoming(FETCHED_AHEAD), index + 1].map((i) => state.question.groups[i]);
    for (const each of ahead.filter(Boolean)) fetchAnswer(each);
  }
  draw();
}

function setChoice(changes) {
  const each = group();
  const path = `marks/${pathOf(each)}`;
  const value = { ...choice(), ...changes };
  each.value = value;
  each.saving = (each.saving ?? 0) + 1;
  state.unsaved++;
  draw();
  saves = saves.then(async () => {
    try {
      if (failed) return;
      const reply = await call(path, { value, seen: each.seen });
      // A conflict that has just appeared was not seen, so a later tick must not replace it.
      const seen = reply.group.value ? reply.group.seen : reply.group.seen.slice(-1);
      Object.assign(each, each.saving > 1 ? { seen } : reply.group);
      state.outdated ||= reply.generation !== state.question.generation;
    } catch (error) {
      const count = counted(state.unsaved, "change");
      fail(new Error(`Not saved: your last ${count}. ${error.message}`));
    } finally {
      each.saving--;
      state.unsaved--;
      draw();
    }
  });
}

export function toggle(index) {
  const item = items()[index];
  if (!item) return;
  const rest = choice().items.filter((id) => id !== item.id);
  const had = rest.length < choice().items.length;
  setChoice({ items: had ? rest : [...rest, item.id], zero: false });
}

export const zero = () => setChoice({ items: [], extra: null, zero: !choice().zero });

export function full() {
  const own = items().filter(({ own, value }) => own && value.points > 0 && !value.removed);
  const short = state.question.points - own.reduce((sum, item) => sum + item.value.points, 0);
  setChoice({ items: own.map((item) => item.id), zero: false, extra: short > 1e-6 ? short : null });
}

export function adjust(step) {
  const most = state.question.points;
  const extra = Math.max(-most, Math.min(most, (choice().extra ?? 0) + step));
  setChoice({ extra: Number(extra.toFixed(6)) || null });
}

export function comment(text) {
  if (text !== choice().comment) setChoice({ comment: text });
}

export function reuse() {
  if (group().earlier) setChoice({ ...NO_MARK, ...group().earlier.verdict });
}

export async function choose(index) {
  const item = itemInConflict();
  const version = (item ?? group()).versions[index];
  if (version && item) await saveItem(item, version.value);
  else if (version && group().value === null) setChoice(version.value);
}

// With no item, it adds one and gives it to this answer.
export async function saveItem(item, value) {
  await saves;
  const { name } = state.question;
  const body = { id: item?.id ?? null, value, seen: item?.seen ?? [] };
  const id = await call(`items/${encodeURIComponent(name)}`, body);
  await load(name, group().id);
  if (item) say(`${value.removed ? "Removed" : "Changed"} for ${counted(item.uses, "student")}.`);
  else toggle(items().findIndex((each) => each.id === id));
}

export async function next() {
  if (state.outdated) {
    await saves;
    state.outdated = false;
    await load(state.question.name, group().id);
  }
  const [index] = upcoming(1);
  if (index === undefined) return say(finished());
  if (index === state.index) return say("This is the last one to mark.");
  const skipped = needsMark(group()) && !isMark(choice());
  if (skipped) say(`Answer ${state.index + 1} is not marked, and will come round again.`);
  state.trail.push(group().id);
  await show(index);
}

function finished() {
  const { groups, left, name } = state.question;
  const out = groups.filter(needsMark).length;
  const more = Object.entries(left).some(([each, count]) => count && each !== name);
  const here = out ? `Done, but for ${counted(out, "answer")} in shares.` : "This question is done.";
  return `${here} ${more ? "Press Q for the next." : "You can close the page."}`;
}

export async function back() {
  const id = state.trail.pop();
  const index = state.question.groups.findIndex((each) => each.id === id);
  await (index >= 0 ? show(index) : step(-1));
}

export async function step(by) {
  const count = state.question.groups.length;
  state.trail = [];
  await show((state.index + by + count) % count);
}

export async function openQuestion(name) {
  await saves;
  const names = Object.keys(state.question.left);
  await load(name ?? names[(names.indexOf(state.question.name) + 1) % names.length]);
}

export async function undo() {
  await saves;
  const { question, subject } = await call("undo", {});
  if (!question) return say("There is nothing to undo.");
  const inRubric = state.question.items.some((item) => item.id === subject);
  await load(question, inRubric ? group().id : subject);
  say(inRubric ? "Undid the change to the rubric." : "Undone.");
}

export const toggleWhole = () => show(state.index, !state.whole);

export async function showNames() {
  state.shown.names = await call(`names/${pathOf(group())}`);
  if (!state.shown.names.length) say("This share holds no names.");
  draw();
}
