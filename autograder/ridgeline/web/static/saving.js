// Sends changes in the order that they were made, and tries again until they are saved.

import { Refusal, callBriefly, forget, keep, link, pathOf } from "./server.js";
import { choice, group, pointsOf, state } from "./state.js";
import { draw, fail, say } from "./view.js";

let sending = Promise.resolve();

export function setChoice(changes, more = {}) {
  const value = { ...choice(), ...changes };
  value.items = value.items.filter((id) => pointsOf(id) !== undefined);
  const id = keep(state.question.name, group().id, { value, seen: state.mine.seen, ...more });
  state.mine = { value, seen: [id] };
  draw();
  send();
}

export function send() {
  sending = sending.then(async () => {
    while (link.unsaved.length && (await sendOne(link.unsaved[0]))) draw();
  });
  return sending;
}

export async function allSaved() {
  await send();
  if (link.unsaved.length) throw new Error(link.trouble);
}

// Gives false if it must be tried again.
async function sendOne(change) {
  try {
    takeIn(change, await callBriefly(`marks/${pathOf(change.question, change.group)}`, change.request));
  } catch (error) {
    if (!(error instanceof Refusal)) {
      draw();
      return false;
    }
    const { comment } = change.request.value;
    fail(new Error(`Not saved. ${error.message}${comment && ` Your comment was: ${comment}`}`));
  }
  forget(change);
  return true;
}

function takeIn(change, { group: saved, stamps: [before, after] }) {
  const { name, groups, stamp } = state.question;
  const index = groups.findIndex((each) => each.id === change.group);
  if (name !== change.question || index < 0) return;
  groups[index] = saved;
  if (stamp === before) state.question.stamp = after;
  if (saved.hold === "conflict" && index !== state.index) {
    say(`Someone else marked answer ${index + 1} too. It will come round again.`);
  }
}
