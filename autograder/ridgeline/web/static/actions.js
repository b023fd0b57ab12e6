// What keys and buttons do. The screen changes at once, and saves follow in order.

import {
  NO_MARK, call, fetchAnswer, isMark, items, needsMark, pathOf, pile, state, upcoming, verdict,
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
  await load(state.question?.name, state.question && pile()?.id);
  failed = false;
}

export async function load(name, stayOn) {
  const query = name ? `?name=${encodeURIComponent(name)}` : "";
  const question = await call(`question${query}`);
  if (question.name !== state.question?.name) state.trail = [];
  state.question = question;
  history.replaceState(null, "", `#${question.name}`);
  drawQuestion();
  const index = question.piles.findIndex((each) => each.id === stayOn);
  await show(index >= 0 ? index : (upcoming(1, -1)[0] ?? 0));
}

async function show(index, whole = false) {
  Object.assign(state, { index, whole, shown: null });
  drawAnswer("");
  draw();
  if (pile()) {
    const { html, found, names } = await fetchAnswer(pile(), whole);
    state.shown = { pile: pile().id, found, names };
    drawAnswer(html);
    const ahead = [...upcoming(FETCHED_AHEAD), index + 1].map((i) => state.question.piles[i]);
    for (const each of ahead.filter(Boolean)) fetchAnswer(each);
  }
  draw();
}

function setVerdict(changes) {
  const each = pile();
  const path = `marks/${pathOf(each)}`;
  const value = { ...verdict(), ...changes };
  each.value = value;
  each.saving = (each.saving ?? 0) + 1;
  state.unsaved++;
  draw();
  saves = saves.then(async () => {
    try {
      if (failed) return;
      const reply = await call(path, { value, seen: each.seen });
      // A conflict that has just appeared was not seen, so a later tick must not replace it.
      const seen = reply.pile.value ? reply.pile.seen : reply.pile.seen.slice(-1);
      Object.assign(each, each.saving > 1 ? { seen } : reply.pile);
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
  const rest = verdict().items.filter((id) => id !== item.id);
  const had = rest.length < verdict().items.length;
  setVerdict({ items: had ? rest : [...rest, item.id], zero: false });
}

export const zero = () => setVerdict({ items: [], extra: null, zero: !verdict().zero });

export function full() {
  const own = items().filter(({ own, value }) => own && value.points > 0 && !value.removed);
  const short = state.question.points - own.reduce((sum, item) => sum + item.value.points, 0);
  setVerdict({ items: own.map((item) => item.id), zero: false, extra: short > 1e-6 ? short : null });
}

export function adjust(step) {
  const most = state.question.points;
  const extra = Math.max(-most, Math.min(most, (verdict().extra ?? 0) + step));
  setVerdict({ extra: Number(extra.toFixed(6)) || null });
}

export function comment(text) {
  if (text !== verdict().comment) setVerdict({ comment: text });
}

export function reuse() {
  if (pile().earlier) setVerdict({ ...NO_MARK, ...pile().earlier.verdict });
}

export async function choose(index) {
  const item = itemInConflict();
  const version = (item ?? pile()).versions[index];
  if (version && item) await saveItem(item, version.value);
  else if (version && pile().value === null) setVerdict(version.value);
}

// With no item, it adds one and gives it to this answer.
export async function saveItem(item, value) {
  await saves;
  const { name } = state.question;
  const body = { id: item?.id ?? null, value, seen: item?.seen ?? [] };
  const id = await call(`items/${encodeURIComponent(name)}`, body);
  await load(name, pile().id);
  if (item) say(`${value.removed ? "Removed" : "Changed"} for ${counted(item.uses, "student")}.`);
  else toggle(items().findIndex((each) => each.id === id));
}

export async function next() {
  if (state.outdated) {
    await saves;
    state.outdated = false;
    await load(state.question.name, pile().id);
  }
  const [index] = upcoming(1);
  if (index === undefined) return say(finished());
  if (index === state.index) return say("This is the last one to mark.");
  const skipped = needsMark(pile()) && !isMark(verdict());
  if (skipped) say(`Answer ${state.index + 1} is not marked, and will come round again.`);
  state.trail.push(pile().id);
  await show(index);
}

function finished() {
  const { piles, left, name } = state.question;
  const out = piles.filter(needsMark).length;
  const more = Object.entries(left).some(([each, count]) => count && each !== name);
  const here = out ? `Done, but for ${counted(out, "answer")} in shares.` : "This question is done.";
  return `${here} ${more ? "Press Q for the next." : "You can close the page."}`;
}

export async function back() {
  const id = state.trail.pop();
  const index = state.question.piles.findIndex((each) => each.id === id);
  await (index >= 0 ? show(index) : step(-1));
}

export async function step(by) {
  const count = state.question.piles.length;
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
  await load(question, inRubric ? pile().id : subject);
  say(inRubric ? "Undid the change to the rubric." : "Undone.");
}

export const toggleWhole = () => show(state.index, !state.whole);

export async function showNames() {
  state.shown.names = await call(`names/${pathOf(pile())}`);
  if (!state.shown.names.length) say("This share holds no names.");
  draw();
}
