// What the page knows, and its talk with the server.

export const NO_MARK = { items: [], zero: false, extra: null, comment: "" };

export const state = {
  question: null, // as `Desk.question` gives it
  index: 0,
  trail: [], // ids of the groups that Enter has left
  whole: false,
  shown: null, // the answer on the screen: { group, found, names }
  unsaved: 0,
  outdated: false, // another command has changed the gradebook
};

export const group = () => state.question.groups[state.index];
export const choice = () => group().value ?? NO_MARK;
export const isMark = (value) => value.items.length > 0 || value.zero || value.extra !== null;

export function needsMark(each) {
  if (each.value === null) return true; // a conflict
  if (!isMark(each.value)) return !each.blank;
  return each.points === null && !each.saving; // it has an item whose points are in conflict
}

// The rubric, with how many students have each item. A merge can bring a removed item back in use.
export function items() {
  const uses = new Map();
  for (const each of state.question.groups) {
    const values = each.value ? [each.value] : each.versions.map((version) => version.value);
    for (const id of new Set(values.flatMap((value) => value.items))) {
      uses.set(id, (uses.get(id) ?? 0) + each.size);
    }
  }
  return state.question.items
    .filter((item) => !item.value.removed || uses.has(item.id) || item.versions.length > 1)
    .map((item) => ({ ...item, uses: uses.get(item.id) ?? 0 }));
}

// The places of the next groups to mark, going round once.
export function upcoming(count, from = state.index) {
  const { groups } = state.question;
  const found = [];
  for (let step = 1; step <= groups.length && found.length < count; step++) {
    const index = (from + step) % groups.length;
    const each = groups[index];
    if (needsMark(each) && (!each.outWith || each.value === null)) found.push(index);
  }
  return found;
}

export async function call(path, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error("ridgeline mark has stopped. Start it again, and open the address it prints.");
  }
  if (response.ok) return response.json();
  if (response.status === 400) throw new Error((await response.json()).error);
  throw new Error(`The server failed (${response.status}). Its terminal says why.`);
}

export const pathOf = (each) => `${encodeURIComponent(state.question.name)}/${each.id}`;

const MOST_KEPT = 30;
const answers = new Map();

export function fetchAnswer(each, whole = false) {
  const path = `answers/${pathOf(each)}${whole ? "?whole" : ""}`;
  if (!answers.has(path)) {
    answers.set(path, call(path));
    answers.get(path).catch(() => answers.delete(path));
    if (answers.size > MOST_KEPT) answers.delete(answers.keys().next().value);
  }
  return answers.get(path);
}
