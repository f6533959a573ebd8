// The page's one state, and everything that changes it.

import { call, Failure, ROOT } from "../shared/api.js";
import { mount } from "../shared/dom.js";
import { parseGlossary, reversedGlossary } from "./glossary.js";
import { AUTO, entry, offered, withoutScript } from "./languages.js";

const PAUSE_MILLISECONDS = 500;
const PAUSE_WITH_KEY_MILLISECONDS = 1500; // longer than a typist's pauses, since a key may have a limit
const SLOW_MILLISECONDS = 2000;
const MOST_EXPLAINED = 10_000;
const MOST_CHARACTERS = 100_000;
const FILE_SECONDS = 3600;
const [KEY_ITEM, DRAFT_ITEM] = ["motet-api-key", "motet-draft"];
const BLANK = { text: "", source: "", target: "", strategy: "", speech: false, glossary: "", memory: "" };

const state = {
  served: null, // the server's languages, models and file suffixes
  key: sessionStorage.getItem(KEY_ITEM) ?? "",
  keyEntry: null, // while the key form is open: its text, and why it opened
  // What the user has chosen and typed. It outlasts a reload.
  draft: { ...BLANK, ...JSON.parse(sessionStorage.getItem(DRAFT_ITEM)) },
  answer: null, // the last request that was answered, and its reply
  failure: null,
  isSlow: false,
  sentence: 0,
  candidate: null,
  edit: null, // while the translation is edited: its text, the memory's name, and any failure
  note: null, // what the last copy or save did
  tool: null, // the one that is open
  memories: null, // the key's, or a Failure
  file: null, // the last upload: its name, then a link or a failure
};

export let update;
let timer = null;
let underWay = new AbortController();

export function start(page) {
  update = mount(state, page);
  connect(0);
}

async function connect(attempt) {
  try {
    const [languages, models] = await Promise.all([call("languages"), call("models")]);
    if (!models.length) throw new Failure("No model is being served yet.", 503);
    const suffixes = (await call("frontend/settings")).supportedFilesFormat;
    update({ served: { languages, models, suffixes }, failure: null });
    change({});
  } catch (failure) {
    update({ failure });
    setTimeout(connect, retryDelay(failure, attempt), attempt + 1);
  }
}

const retryDelay = (failure, attempt) => 1000 * Math.max(failure.wait, Math.min(2 ** attempt, 5));

/** Changes the draft, and translates it after a pause. With a pause of null, it waits for more. */
export function change(changes, pause = 0) {
  const draft = offered(state.served, { ...state.draft, ...changes });
  update({ draft, edit: null, note: null });
  // Storage has room for a few million characters, and no longer text can be translated.
  sessionStorage.setItem(
    DRAFT_ITEM,
    JSON.stringify({ ...draft, text: draft.text.slice(0, 5 * MOST_CHARACTERS) }),
  );
  cancel();
  if (!draft.text.trim()) update({ answer: null, failure: null });
  else if (pause !== null) timer = setTimeout(translate, pause);
}

/** For an input event of a field that is typed in. */
export function type(changes, { isComposing, inputType }) {
  const pause = state.key ? PAUSE_WITH_KEY_MILLISECONDS : PAUSE_MILLISECONDS;
  change(changes, isComposing ? null : inputType === "insertFromPaste" ? 0 : pause);
}

function cancel() {
  clearTimeout(timer);
  underWay.abort();
  update({ isSlow: false });
}

/** The fields that a text and a file share. */
function choices() {
  const { source, target, strategy, glossary, memory } = state.draft;
  return { source, target, strategy, glossary: parseGlossary(glossary).entries, memory };
}

function request() {
  const { text, speech } = state.draft;
  const alternatives = text.length <= 100 ? 2 : 0;
  return { q: text, ...choices(), speech, alternatives, explain: text.length <= MOST_EXPLAINED };
}

/** The reply, if it answers the draft as that now is. */
export function currentReply() {
  const isCurrent = state.answer && JSON.stringify(state.answer.request) === JSON.stringify(request());
  return isCurrent ? state.answer.reply : null;
}

export async function translate(attempt = 0) {
  cancel();
  if (currentReply() || !state.draft.text.trim()) return;
  const [body, { signal }] = [request(), (underWay = new AbortController())];
  timer = setTimeout(() => update({ answer: null, isSlow: true }), SLOW_MILLISECONDS);
  try {
    if (body.q.length > MOST_CHARACTERS) {
      throw new Failure("The text has over 100,000 characters. Shorten it, or upload it as a file.", 400);
    }
    const seconds = 10 + new Blob([body.q]).size / 200; // what a server allows by default
    const reply = await call("translate", { body, key: state.key, seconds, signal });
    if (signal.aborted) return;
    cancel();
    const sentence = state.sentence < reply.explain?.sentences.length ? state.sentence : 0;
    update({ answer: { request: body, reply }, failure: null, sentence, candidate: null });
  } catch (failure) {
    if (signal.aborted) return;
    cancel();
    update({ answer: null, failure: asksForKey(failure) ? null : failure });
    if (failure.mayPass) timer = setTimeout(translate, retryDelay(failure, attempt), attempt + 1);
  }
}

/** Opens the key form, if a key is what the server wants. */
function asksForKey({ status, message }) {
  if (![401, 403].includes(status)) return false;
  const reason = message.includes("`api_key`") ? "This server needs an API key." : message;
  update({ keyEntry: { text: state.keyEntry?.text ?? "", reason } });
  return true;
}

export function setKey(key) {
  sessionStorage.setItem(KEY_ITEM, key);
  update({ key, keyEntry: null, memories: null, tool: null, failure: null });
  if (state.edit && !state.draft.memory) return; // the key was wanted to save it
  update({ answer: null });
  if (state.served) change({ memory: "" }); // each key has its own
}

/** The language of the text, once that is known. */
export function sourceLanguage() {
  const detected = currentReply()?.detectedLanguage;
  return state.draft.source !== AUTO ? state.draft.source : detected?.confidence ? detected.language : null;
}

export const canSwap = () => entry(state.served, state.draft.target).targets.includes(sourceLanguage());

/** The translation becomes the text. If it has not come yet, the swap waits for it. */
export async function swap() {
  const before = state.draft;
  await translate();
  const text = before.text.trim() ? currentReply()?.translatedText : "";
  if (text === undefined || state.draft !== before || !canSwap()) return;
  const direction = { source: withoutScript(before.target), target: sourceLanguage() };
  update({ answer: null });
  change({ text, ...direction, speech: false, glossary: reversedGlossary(before.glossary) });
}

export async function copy(element) {
  // A page on plain HTTP has no `navigator.clipboard`, and this works on every page.
  getSelection().selectAllChildren(element);
  const isCopied = document.execCommand("copy");
  if (isCopied) getSelection().removeAllRanges();
  update({ note: isCopied ? "Copied." : "The browser would not copy it. It is selected for you." });
}

export function startEditing() {
  const memory = state.draft.memory || "my-translations";
  update({ edit: { text: currentReply().translatedText, memory }, note: null });
}

/** Saves the edited translation, and translates with that memory from then on. */
export async function saveEdit() {
  const [{ text, memory }, { draft }] = [state.edit, state];
  const source = currentReply().explain?.speech?.text ?? draft.text; // a memory sees it once cleaned
  const body = { source: sourceLanguage(), target: draft.target, pairs: [[source.trim(), text.trim()]] };
  update({ edit: { text, memory, isSaving: true } });
  try {
    await call(`memories/${memory}/pairs`, { body, key: state.key });
    update({ answer: null, memories: null, tool: null });
    change({ memory });
    update({ note: `Saved to the memory ${memory}.` });
  } catch (failure) {
    update({
      edit: state.edit && { ...state.edit, isSaving: false, failure: asksForKey(failure) ? null : failure },
    });
  }
}

/** Memories are listed only on request, since that counts against a key's limit. */
export async function openTool(tool) {
  update({ tool });
  if (tool !== "memory" || Array.isArray(state.memories)) return;
  const { key } = state;
  const memories = await call("memories", { key }).catch((failure) => failure);
  if (key === state.key) update({ memories: asksForKey(memories) ? [] : memories });
}

export async function upload(chosen) {
  const [file, body] = [{ name: chosen.name }, new FormData()];
  const { glossary, ...fields } = choices();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append("glossary", JSON.stringify(glossary));
  body.append("file", chosen);
  update({ file });
  let outcome;
  try {
    const reply = await call("translate_file", { body, key: state.key, seconds: FILE_SECONDS });
    // Behind a proxy, the server may not know the address that the browser used.
    const url = new URL(`download_file/${reply.translatedFileUrl.split("/").at(-1)}`, ROOT).href;
    outcome = { ...file, url, warnings: reply.warnings ?? [] };
  } catch (failure) {
    outcome = asksForKey(failure) ? null : { ...file, failure };
  }
  if (state.file === file) update({ file: outcome });
}
