// Requests to the app's server, whose end is pages/routes.py.

import { saveAs } from "./saving.js";
import { storage } from "./storage.js";

const RETRY_PAUSE = 1000;
// The server sends something every few seconds, so a longer silence is a lost connection.
const LONGEST_SILENCE = 10_000;
const UNREACHABLE = "The server does not answer.";

const randomName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
// The secret by which this tab reaches its own uploads.
const TAB = { "X-Tab": randomName() };

export const endpoint = (name, fields = {}) => new URL(`${name}?${new URLSearchParams(fields)}`, import.meta.url);

class Refusal extends Error {}

async function request(url, options) {
  const response = await fetch(url, { method: "POST", ...options, headers: { ...TAB, ...options.headers } }).catch(() => null);
  if (!response || response.status > 500) throw new Error(UNREACHABLE);
  if (response.status === 405) throw new Refusal("The app has been updated. Reload the page.");
  if (!response.ok) throw new Refusal((await response.text()).slice(0, 300));
  return response;
}

async function stream(address, abandoned, take) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  abandoned.addEventListener("abort", stop);
  let silence = setTimeout(stop, LONGEST_SILENCE);
  try {
    // Some proxies stream only to a request that accepts this type.
    const options = { body: address, signal: stopper.signal, headers: { Accept: "text/event-stream" } };
    const reader = (await request(endpoint("view"), options)).body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { done, value } = await reader.read();
      if (done) throw new Error(UNREACHABLE);
      clearTimeout(silence);
      silence = setTimeout(stop, LONGEST_SILENCE);
      const events = (rest + value).split("\n\n");
      rest = events.pop();
      const latest = events.findLast((event) => event.startsWith("data: "));
      if (!latest) continue;
      const view = JSON.parse(latest.slice("data: ".length));
      if (view.fault) throw new Refusal(view.fault);
      // In a task of its own, so that a fault in drawing is not taken for the network's.
      queueMicrotask(() => take(view));
      if (!view.progress) return;
    }
  } finally {
    clearTimeout(silence);
    // Stopping a reply that is all but over would close its connection.
    abandoned.removeEventListener("abort", stop);
  }
}

// It tries until the view is whole, so a page carries on after a dropped connection or a restart.
export async function watch(address, signal, take, onFault) {
  while (!signal.aborted) {
    try {
      return await stream(address, signal, take);
    } catch (fault) {
      if (signal.aborted) return;
      if (fault instanceof Refusal) return onFault(fault.message);
      onFault(`${UNREACHABLE} Trying again.`);
      await pause(RETRY_PAUSE);
    }
  }
}

export async function download(address, label) {
  const response = await request(endpoint("file", { label }), { body: address });
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  saveAs(name, await response.blob());
}

let hasUploads = false;

export async function upload(file, key) {
  hasUploads = true;
  return (await request(endpoint("upload", { name: file.name, key }), { body: file })).json();
}

// With no ids, all that only this tab can reach.
export const forget = (ids) => request(endpoint("upload", ids.map((id) => ["id", id])), { method: "DELETE", keepalive: true }).catch(() => {});
addEventListener("pagehide", () => hasUploads && forget([]));

// The room's answers

// A browser that stores nothing counts once for each tab.
storage.shapleyVoter ??= randomName();
const unsent = () => JSON.parse(storage.shapleyVotes ?? "{}");

// A vote is kept until the server has had it, through any failure or reload. It counts once however often it is sent.
async function send(poll) {
  while (poll in unsent()) {
    const fields = { poll, voter: storage.shapleyVoter, choice: unsent()[poll] };
    const response = await fetch(endpoint("poll", fields), { method: "POST", signal: AbortSignal.timeout(LONGEST_SILENCE) }).catch(() => null);
    if (response?.ok) storage.shapleyVotes = JSON.stringify({ ...unsent(), [poll]: undefined });
    else await pause(RETRY_PAUSE);
  }
}
Object.keys(unsent()).forEach(send);

export function vote(poll, choice) {
  if (poll in unsent()) return;
  storage.shapleyVotes = JSON.stringify({ ...unsent(), [poll]: choice });
  send(poll);
}

export const counts = (poll) =>
  request(endpoint("poll", { poll }), { method: "GET" })
    .then((response) => response.json())
    .catch(() => null);
