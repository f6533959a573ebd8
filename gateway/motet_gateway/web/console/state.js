// The console's one state, and everything that changes it.

import { call } from "../shared/api.js";
import { mount } from "../shared/dom.js";

const REFRESH_MILLISECONDS = 5000;
const SETTLE_MILLISECONDS = 600; // longer than a double click, whose second half would hit the next item
const SLOW_SECONDS = 90; // for a call that may load a model, or translate
const KEY_ITEM = "motet-admin-key";

export const LISTING = "experiments";
export const MODELS = "admin/models";
export const REVIEW = "admin/review";
export const reportPath = (name) => `experiments/${encodeURIComponent(name)}`;
export const differencesPath = (name) => `${reportPath(name)}/differences`;

/** For a change. A name may have passed to another experiment since the page read it, but no salt. */
export const exactPath = ({ salt }) => `experiments/${salt}`;

/** What each view reads, and reads again while it is open. */
const NEEDS = {
  experiments: () => [LISTING],
  new: () => [LISTING, MODELS],
  experiment: (name) => [reportPath(name), LISTING],
  models: () => [MODELS],
  review: () => [REVIEW],
};

const state = {
  key: sessionStorage.getItem(KEY_ITEM) ?? "",
  typedKey: "",
  refusal: null, // why the last key did not work
  view: "experiments",
  name: "", // of the experiment that is shown
  loaded: {}, // by path: a `value` or a `failure`, so that nothing shows under another's name
  entries: {}, // what is typed in this view, and not yet sent
  destination: { key: "", memory: "reviewed" }, // where accepted translations go
  question: null, // an action that awaits a yes
  isBusy: false,
  outcome: null,
};

export let update;
const underWay = new Map();

export function start(page) {
  update = mount(state, page);
  addEventListener("hashchange", follow);
  document.addEventListener("visibilitychange", poll);
  setInterval(poll, REFRESH_MILLISECONDS);
  follow();
}

/** Shows what the address names. */
function follow() {
  const [, first = "", name = ""] = location.hash.split("/");
  const named = first === "experiments" && name && "experiment";
  const view = named || ["new", "models", "review"].find((each) => each === first) || "experiments";
  for (const request of underWay.values()) request.abort();
  underWay.clear();
  const decoded = new URLSearchParams(`name=${name.replaceAll("+", "%2B")}`).get("name"); // this never throws
  update({ view, name: decoded, loaded: {}, entries: {}, question: null, outcome: null });
  return refresh();
}

export function setKey(key, refusal = null) {
  sessionStorage.setItem(KEY_ITEM, key);
  update({ key, refusal, typedKey: "" });
  follow();
}

const needed = () => (state.key ? NEEDS[state.view](state.name) : []);
const refresh = () => Promise.all(needed().map(load));

function poll() {
  if (!document.hidden && !state.isBusy)
    needed()
      .filter((path) => !underWay.has(path))
      .forEach(load);
}

/** Reads a path. Of two readings that overlap, only the later counts. */
export async function load(path) {
  underWay.get(path)?.abort();
  const request = new AbortController();
  underWay.set(path, request);
  const seconds = path === differencesPath(state.name) ? SLOW_SECONDS : undefined;
  const result = await call(path, { key: state.key, seconds, signal: request.signal }).then(
    (value) => ({ value }),
    (failure) => ({ failure }),
  );
  if (request.signal.aborted) return;
  underWay.delete(path);
  if (isRefused(result.failure)) return;
  const previous = state.loaded[path]?.value;
  setLoaded(path, result);
  // The texts to vote on take work, so they are read only when another experiment comes into view.
  const experiment = path === reportPath(state.name) && result.value?.experiment;
  if (experiment && !experiment.stopped && experiment.salt !== previous?.experiment.salt) compare();
}

const setLoaded = (path, result) => update({ loaded: { ...state.loaded, [path]: result } });
export const enter = (changes) => update({ entries: { ...state.entries, ...changes } });

export function compare() {
  setLoaded(differencesPath(state.name), undefined);
  return load(differencesPath(state.name));
}

function isRefused(failure) {
  const reason = { 401: "That is not this server's admin key.", 403: failure?.message }[failure?.status];
  if (reason) setKey("", reason);
  return Boolean(reason);
}

/** Asks before an action that changes what users are served, or deletes something. */
export const confirm = (text, verb, action) => update({ question: { text, verb, action } });

/**
 * Sends one change at a time, and says what came of it once the view is up to date. The view is
 * the one at `address`, if that is given. `done` gets the reply, and may return a message.
 * `failed` is what to say before the cause.
 */
export async function act({ method = "POST", path, body, address, done, failed }) {
  if (state.isBusy) return;
  update({ isBusy: true, outcome: null, question: null });
  const settled = new Promise((resolve) => setTimeout(resolve, SETTLE_MILLISECONDS));
  try {
    const reply = await call(path, { method, body, key: state.key, seconds: SLOW_SECONDS });
    if (address) history.pushState(null, "", address);
    await (address ? follow() : refresh());
    const message = done(reply);
    update({ outcome: message ? { message } : null });
  } catch (failure) {
    // Without an answer, the change may have been made all the same.
    const message = `${failure.status ? failed : "That may not have been done."} ${failure.message}`;
    if (!isRefused(failure)) update({ outcome: { message, hasFailed: true } });
  }
  await settled;
  update({ isBusy: false });
}
