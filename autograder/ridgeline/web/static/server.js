// The page's talk with the server. A mark stays in the browser's storage until it is saved.

const PATIENCE = 10_000; // ms, for a request that can be sent again
const MOST_KEPT = 30;
const STOPPED = "Ridgeline is not answering. If it has stopped, start it again in the same way, and open the address that it prints.";
const FAILURES = {
  403: "This link no longer works. Open the address that Ridgeline last printed, or ask for a new link.",
  500: "Ridgeline failed. Its terminal says why.",
};
// Behind a JupyterHub, other users' pages could read the storage, or plant a mark in it.
const storage = "sharesOrigin" in document.getElementById("marking").dataset ? {} : localStorage;

export class Refusal extends Error {} // sending it again would not help

export const link = {
  trouble: "", // why the last request failed
  unsaved: [], // { question, group, request, at }, oldest first
};

export async function call(path, body, signal) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { ...options, signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  link.trouble = "";
  if (response?.ok && reply !== null) return reply;
  if (response?.status === 400) throw new Refusal(reply?.error);
  link.trouble = reply?.error || FAILURES[response?.status] || STOPPED;
  throw new Error(link.trouble);
}

export const callBriefly = (path, body) => call(path, body, AbortSignal.timeout(PATIENCE));
export const pathOf = (question, group) => `${encodeURIComponent(question)}/${group}`;

const answers = new Map();

export function fetchAnswer(question, group, whole = false) {
  const path = `answers/${pathOf(question, group)}${whole ? "?whole" : ""}`;
  if (!answers.has(path)) {
    answers.set(path, call(path));
    answers.get(path).catch(() => answers.delete(path));
    if (answers.size > MOST_KEPT) answers.delete(answers.keys().next().value);
  }
  return answers.get(path);
}

let prefix = ""; // of this marker's keys in the browser's storage

export function restore(key) {
  prefix = `${key} `;
  const kept = Object.keys(storage).filter((each) => each.startsWith(prefix));
  link.unsaved = kept.map((each) => JSON.parse(storage[each])).sort((a, b) => a.at - b.at);
}

// Gives the id that the edit will have.
export function keep(question, group, request) {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const at = Math.max(Date.now(), (link.unsaved.at(-1)?.at ?? 0) + 1);
  const change = { question, group, request: { ...request, id }, at };
  storage[prefix + id] = JSON.stringify(change);
  link.unsaved.push(change);
  return id;
}

export function forget(change) {
  link.unsaved = link.unsaved.filter((each) => each !== change);
  delete storage[prefix + change.request.id];
}
