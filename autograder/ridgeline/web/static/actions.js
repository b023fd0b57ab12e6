// What keys and buttons do. The screen changes at once, and saves follow in order.

import { allSaved, send, setChoice } from "./saving.js";
import { call, callBriefly, fetchAnswer, link, pathOf, restore } from "./server.js";
import {
  NO_MARK, choice, group, isMark, itemInConflict, items, needsMark, overtaken, pointsOf, state,
  takeUp, upcoming,
} from "./state.js";
import { $, counted, draw, drawAnswer, drawQuestion, drawWaiting, number, say } from "./view.js";

const FETCHED_AHEAD = 3;
const MOST_CLAIMED = 100; // answers offered to the server, which gives the first that is free

const fetchQuestion = (name) => call(`question${name ? `?name=${encodeURIComponent(name)}` : ""}`);
const placeOf = (id, { groups }) => groups.findIndex((each) => each.id === id);

export async function load(name, stayOn) {
  const question = await fetchQuestion(name);
  if (!state.question) restore(question.key);
  if (question.name !== state.question?.name) state.trail = [];
  Object.assign(state, { question, index: 0, shown: null });
  history.replaceState(null, "", `#${question.name}`);
  drawQuestion();
  drawAnswer("");
  const index = placeOf(stayOn, question);
  if (index >= 0) await visit(index);
  else if (group()) await show((await claim(upcoming(MOST_CLAIMED, -1))).index ?? 0);
  draw();
  send();
}

export async function recover() {
  await send();
  if (!link.trouble) await load(state.question?.name, state.shown?.group);
}

// Saves what is waiting, and gives whether anyone else has changed anything.
export async function look() {
  const trouble = link.trouble;
  await send();
  const stamp = link.unsaved.length ? null : await callBriefly("stamp").catch(() => null);
  if (!state.question) return false;
  if (trouble !== link.trouble) draw();
  const blank = group() && !state.shown; // its answer could not be fetched
  return stamp !== null && (blank || stamp !== state.question.stamp);
}

// Takes in the server's news, and leaves the answer on the screen as it is.
export async function refresh() {
  await allSaved();
  if (!state.shown) return load(state.question.name);
  const { mine } = state;
  const question = await fetchQuestion(state.question.name);
  if (state.mine !== mine) return; // a comment was sent meanwhile, so this is old news
  const index = placeOf(group().id, question);
  if (index < 0) throw new Error("The answer on the screen no longer counts.");
  Object.assign(state, { question, index });
  if (!group().versions.length) takeUp();
  draw();
}

// The first of these places that needs a mark and that nobody else has open, and who has the rest.
async function claim(places) {
  const { name, groups } = state.question;
  const ids = places.map((index) => groups[index].id);
  if (!link.trouble) await send(); // or the answer just left would look free, and unmarked
  const reply = !link.trouble && (await callBriefly(`claims/${encodeURIComponent(name)}`, ids).catch(() => null));
  if (!reply) return { index: places[0], others: [] };
  return { index: places[ids.indexOf(reply.group)], others: reply.others };
}

// Shows an answer that the marker asked for, whoever else has it open.
async function visit(index) {
  await show(index);
  const [other] = (await claim([index])).others;
  if (other) say(`${other} has this answer open.`);
}

async function show(index, whole = false) {
  const { name, groups } = state.question;
  const { id } = groups[index];
  drawWaiting(true);
  const { html, found, names } = await fetchAnswer(name, id, whole).finally(() => drawWaiting(false));
  const stays = state.shown?.group === id;
  Object.assign(state, { index, whole, shown: { group: id, found, names } });
  if (!stays) takeUp();
  drawAnswer(html);
  draw();
  const ahead = [...upcoming(FETCHED_AHEAD), index + 1].map((i) => groups[i]);
  for (const each of ahead.filter(Boolean)) fetchAnswer(name, each.id);
}

export function toggle(index) {
  const item = items()[index];
  if (!item) return;
  const rest = choice().items.filter((id) => id !== item.id);
  const had = rest.length < choice().items.length;
  const zero = choice().zero && item.value.points <= 0;
  setChoice({ items: had ? rest : [...rest, item.id], zero });
}

// Deductions, and items that only comment.
const remarks = () => choice().items.filter((id) => pointsOf(id) <= 0);

export const zero = () => setChoice({ items: remarks(), extra: null, zero: !choice().zero });

export function full() {
  const own = items().filter(({ own, value }) => own && value.points > 0 && !value.removed);
  const sum = (ids) => ids.reduce((total, id) => total + pointsOf(id), 0);
  const most = state.question.points - 1e-6;
  const earned = own.map((item) => item.id);
  const ticked = [...new Set([...earned, ...(sum(earned) < most ? choice().items : remarks())])];
  const extra = isMark(choice()) ? null : choice().extra; // a `-` that was waiting for a mark
  setChoice({ items: ticked, zero: false, extra });
  if (sum(earned) < most) say(`The question's own items add up to only ${number(sum(earned))}.`);
  else if (sum(ticked) + extra < most) say("Full marks, less what you took off.");
}

export function adjust(step) {
  const most = state.question.points;
  const extra = Number(Math.max(-most, Math.min(most, choice().extra + step)).toFixed(6));
  setChoice({ extra: extra || null, zero: choice().zero || choice().extra === 0 });
}

export function comment(text, continues) {
  if (text !== choice().comment) setChoice({ comment: text }, { continues });
  else draw();
}

export function reuse() {
  if (group().hold === "rubric") setChoice({});
  else if (group().earlier) setChoice({ ...NO_MARK, ...group().earlier.verdict });
}

export async function choose(index) {
  const item = itemInConflict();
  const version = (item ?? group()).versions[index];
  if (!version) return;
  if (item) return saveItem(item, version.value, true);
  if (overtaken()) takeUp();
  if (group().hold !== "conflict") return draw();
  // A comment that was written on the conflict goes with the mark that is kept.
  const comments = new Set([version.choice.comment, isMark(choice()) ? "" : choice().comment]);
  const comment = [...comments].filter(Boolean).join("\n");
  setChoice({ ...version.choice, comment }, { seen: group().heads, settles: true });
}

// With no item, it adds one and gives it to this answer.
export async function saveItem(item, value, settles = false) {
  await allSaved();
  const { name, groups } = state.question;
  const body = { id: item?.id ?? null, value, seen: item?.seen ?? [], settles };
  const id = await call(`items/${encodeURIComponent(name)}`, body);
  await (value.removed ? load(name, group().id) : refresh());
  if (item) say(`${value.removed ? "Removed" : "Changed"} for ${counted(item.uses, "student")}.`);
  else toggle(items().findIndex((each) => each.id === id));
  if (groups.some((each) => each.outWith && needsMark(each))) {
    say("For the shares that are out, run ridgeline share-marking with --rubric.");
  }
}

export async function next() {
  drawWaiting(true);
  const { index, others } = await claim(upcoming(MOST_CLAIMED));
  drawWaiting(false);
  if (index === undefined && others.length) return say(`The rest are with ${others.join(" and ")}.`);
  if (index === undefined) return say(link.trouble ? "" : finished());
  if (index === state.index) return say("This is the last one to mark.");
  if (needsMark(group())) say(`Answer ${state.index + 1} is not marked, and will come round again.`);
  state.trail.push(group().id);
  await show(index);
}

function finished() {
  const { groups, left, name } = state.question;
  const out = groups.filter(needsMark).length;
  const more = Object.entries(left).some(([each, count]) => count && each !== name);
  const here = out ? `Done, but for ${counted(out, "answer")} in shares.` : "This question is done.";
  return `${here} ${more ? "Press Q for the next." : $("onward") ? "" : "You can close the page."}`;
}

export async function back() {
  const id = state.trail.pop();
  const index = placeOf(id, state.question);
  await (index >= 0 ? visit(index) : step(-1));
}

export async function step(by) {
  const count = state.question.groups.length;
  state.trail = [];
  await visit((state.index + by + count) % count);
}

export async function openQuestion(name) {
  await allSaved();
  const names = Object.keys(state.question.left);
  await load(name ?? names[(names.indexOf(state.question.name) + 1) % names.length]);
}

export async function undo() {
  await allSaved();
  const { question, subject } = await call("undo", {});
  if (!question) return say("There is nothing to undo.");
  const inRubric = state.question.items.some((item) => item.id === subject);
  await load(question, inRubric ? group().id : subject);
  say(inRubric ? "Undid the change to the rubric." : "Undone.");
}

export const toggleWhole = () => show(state.index, !state.whole);

export async function showNames() {
  if (!$("ask-who")) return say("Your link shows no names.");
  state.shown.names = await call(`names/${pathOf(state.question.name, group().id)}`);
  if (!state.shown.names.length) say("This share holds no names.");
  draw();
}
