// What the page knows.

import { link } from "./server.js";

export const NO_MARK = { items: [], zero: false, extra: null, comment: "" };

export const state = {
  question: null, // as `MarkingApi.question` gives it
  index: 0,
  trail: [], // ids of the groups that Enter has left
  whole: false,
  shown: null, // the answer on the screen: { group, found, names }
  // This marker's version of that answer's mark, and the edits that it stands on. Keys change only
  // this, so a mark that someone else gives meanwhile is never built on, or replaced, unseen.
  mine: { value: NO_MARK, seen: [] },
  typing: false, // the comment has text that is not yet sent
};

export const group = () => state.question.groups[state.index];
export const choice = () => state.mine.value;

export const unsavedFor = (each) =>
  link.unsaved.findLast((one) => one.question === state.question.name && one.group === each.id)
    ?.request;

// Start from the mark as it now stands.
export function takeUp() {
  const unsaved = unsavedFor(group());
  const { value, seen } = unsaved ? { value: unsaved.value, seen: [unsaved.id] } : group();
  state.mine = { value, seen };
}

// Whether someone else has marked the answer since it came on the screen.
export function overtaken() {
  const { hold, heads, value } = group();
  if (hold === "conflict" || unsavedFor(group())) return false;
  const said = ({ items, zero, extra, comment }) => String([items.toSorted(), zero, extra, comment]);
  return heads.some((id) => !state.mine.seen.includes(id)) && said(value) !== said(choice());
}

export const pointsOf = (id) => state.question.items.find((item) => item.id === id)?.value.points;

// As `Rubric.is_mark`, for what the server has yet to see.
export const isMark = ({ items, zero, extra }) =>
  zero || (extra !== null && extra >= 0) || items.some((id) => pointsOf(id) > 0);

export function needsMark(each) {
  const unsaved = unsavedFor(each);
  if (!unsaved) return each.points === null && (each.hold !== null || !each.blank);
  return (each.hold === "conflict" && !unsaved.settles) || !(isMark(unsaved.value) || each.blank);
}

// The rubric, with how many students have each item, and whether any of them waits on it.
export function items() {
  const uses = new Map();
  const holding = new Set();
  for (const { versions, size } of state.question.groups) {
    for (const id of new Set(versions.flatMap((version) => version.choice.items))) {
      uses.set(id, (uses.get(id) ?? 0) + size);
    }
    for (const { hold, choice } of versions) {
      if (hold === "item") choice.items.forEach((id) => holding.add(id));
    }
  }
  return state.question.items
    .filter((item) => !item.value.removed || uses.has(item.id) || item.versions.length > 1)
    .map((item) => ({ ...item, uses: uses.get(item.id) ?? 0, holds: holding.has(item.id) }));
}

// One conflict at a time, the rubric's first, since marks depend on it.
export function itemInConflict() {
  const item = items().find((each) => each.versions.length > 1 || (each.value.removed && each.holds));
  if (!item || item.versions.length > 1) return item;
  return { ...item, versions: [...item.versions, { value: { ...item.value, removed: false } }] };
}

// The places of the next groups to mark, going round once.
export function upcoming(count, from = state.index) {
  const { groups } = state.question;
  const found = [];
  for (let step = 1; step <= groups.length && found.length < count; step++) {
    const index = (from + step) % groups.length;
    const each = groups[index];
    if (needsMark(each) && (!each.outWith || each.hold)) found.push(index);
  }
  return found;
}
