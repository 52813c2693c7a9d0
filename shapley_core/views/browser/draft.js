// The lesson that is being written is the address of its page, as all state is. That one is too long for the address
// bar and has to outlast a visit to other pages, so the browser stores it.

import { inModeOf, pathOf, withChanges, withoutModes } from "./address.js";
import { storage } from "./storage.js";

export const EDITOR = "my-lesson";

// Returns what the address bar is to show.
export function keep(address) {
  if (pathOf(address) !== EDITOR) return address;
  storage.shapleyLesson = withoutModes(address);
  return inModeOf(EDITOR, withChanges(address, { present: null }));
}

// A link may only add a view, or copy a lesson, which can be undone.
export function recall(address) {
  if (pathOf(address) !== EDITOR) return address;
  const asked = [...new URLSearchParams(address.slice(EDITOR.length))].filter(([key]) => ["add", "copy"].includes(key));
  return inModeOf(withChanges(storage.shapleyLesson ?? EDITOR, Object.fromEntries(asked)), address);
}
