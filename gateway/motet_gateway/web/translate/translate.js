// The form: it offers what the server has, and translates as you type.

import { byId, html, offer, percent } from "./dom.js";
import { showWorkings } from "./workings.js";

const AUTO = "auto";
const PAUSE_MILLISECONDS = 180;
const MOST_EXPLAINED = 10_000;
const KEY_ITEM = "motet-api-key";

const [text, source, target, strategy, speech, translation] =
  ["text", "source", "target", "strategy", "speech", "translation"].map(byId);

let languages = [];
let models = [];
let detected = null;
let typing = null;
let underWay = new AbortController();

const entry = (code) => languages.find((each) => each.code === code);
const withoutScript = (code) => code.split("-")[0];
// `zh` is the simplified script, and as a source it is either.
const sources = () => languages.filter((each) => each.targets.length && !each.code.includes("-"));
const targetsOf = (each) => each.targets.filter((code) => !code.endsWith("-Hans"));

async function call(path, options) {
  const reply = await fetch(path, options);
  const body = await reply.json();
  if (!reply.ok) throw Object.assign(new Error(body.error), { status: reply.status });
  return body;
}

/** The models that the chosen direction may need. */
function modelsInUse() {
  const to = withoutScript(target.value);
  const from = source.value === AUTO ? sources() : [entry(source.value)];
  const pairs = from.flatMap(({ code, via }) =>
    via?.[to] ? [`${code}-${via[to]}`, `${via[to]}-${to}`] : [`${code}-${to}`],
  );
  return models.filter((each) => each.default && pairs.includes(`${each.source}-${each.target}`));
}

function offerChoices(wantedTarget) {
  const from = source.value === AUTO ? sources() : [entry(source.value)];
  const reached = [...new Set(from.flatMap(targetsOf))];
  offer(target, reached.map((code) => [code, entry(code).name]), wantedTarget);

  const used = modelsInUse();
  const shared = (name) => used.every((model) => model.strategies.includes(name));
  const names = [...new Set(["best", "fast", ...used[0].strategies])].filter(shared);
  offer(strategy, names.map((name) => [name, name]));

  const network = names.findLast((name) => name.startsWith("cn-"));
  const suggestion = { hidden: !network, value: network, textContent: `Try ${network}` };
  Object.assign(byId("use-network"), suggestion);
  byId("why-no-network").textContent = network
    ? "This strategy builds none."
    : "This model has no cn- strategy, which builds one. Train it with the default preset.";
  allowSwap();
}

function allowSwap() {
  const from = source.value === AUTO ? detected : source.value;
  byId("swap").disabled = !entry(target.value).targets.includes(from);
}

function swap() {
  const from = source.value === AUTO ? detected : source.value;
  source.value = withoutScript(target.value);
  if (translation.textContent && translation.ariaBusy !== "true") {
    text.value = translation.textContent;
  }
  speech.checked = false;
  offerChoices(from);
  translate();
}

async function translate() {
  clearTimeout(typing);
  underWay.abort();
  const { signal } = (underWay = new AbortController());
  if (!text.value.trim()) return show(null);

  const request = {
    q: text.value,
    source: source.value,
    target: target.value,
    strategy: strategy.value,
    speech: speech.checked,
    alternatives: text.value.length <= 100 ? 2 : 0,
    explain: text.value.length <= MOST_EXPLAINED,
    api_key: sessionStorage.getItem(KEY_ITEM),
  };
  const headers = { "Content-Type": "application/json" };
  translation.ariaBusy = "true";
  try {
    show(await call("translate", { method: "POST", headers, body: JSON.stringify(request), signal }));
  } catch (error) {
    if (!signal.aborted) report(error);
  }
}

function show(reply) {
  byId("problem").hidden = true;
  if (reply) byId("key-form").hidden = true;
  Object.assign(translation, { textContent: reply?.translatedText ?? "", ariaBusy: "false" });
  translation.lang = byId("alternatives").lang = target.value;
  const alternatives = reply?.alternatives ?? [];
  byId("alternatives").replaceChildren(...alternatives.map((each) => html("li", { dir: "auto" }, each)));

  detected = reply?.detectedLanguage?.confidence ? reply.detectedLanguage.language : null;
  const { confidence, speech: heard, pivot } = reply?.explain ?? {};
  note("reading", [
    detected && [`Detected: ${entry(detected)?.name ?? detected}`],
    heard && [`Read as: ${heard.text}`],
  ]);
  note("facts", [
    confidence && [html("meter", { value: confidence }), `Confidence ${percent(confidence)}`],
    pivot && [`By way of: ${pivot}`],
    ...(reply?.warnings ?? []).map((warning) => [html("strong", {}, `Check: ${warning.message}`)]),
    reply?.degraded.length && [`Made without ${reply.degraded.join(", ")}`],
    reply?.model && [reply.model],
  ]);
  if (languages.length) allowSwap();
  showWorkings(reply, target.value);
}

function note(id, notes) {
  byId(id).replaceChildren(...notes.filter(Boolean).map((parts) => html("span", {}, ...parts)));
}

function report(error) {
  show(null);
  const needsKey = [401, 403].includes(error.status);
  let message = error.status ? error.message : "The server did not answer. Is it running?";
  if (needsKey && !sessionStorage.getItem(KEY_ITEM)) message = "This server needs an API key.";
  Object.assign(byId("problem"), { hidden: false, textContent: message });
  byId("key-form").hidden = !needsKey;
}

function translateSoon(event) {
  clearTimeout(typing);
  if (event.isComposing) return; // an input method is still choosing the characters
  underWay.abort();
  translation.ariaBusy = "true";
  typing = setTimeout(translate, PAUSE_MILLISECONDS);
}

function listen() {
  text.addEventListener("input", translateSoon);
  text.addEventListener("compositionend", translateSoon);
  for (const control of [source, target, strategy, speech]) {
    control.addEventListener("change", () => {
      offerChoices();
      translate();
    });
  }
  byId("swap").addEventListener("click", swap);
  byId("use-network").addEventListener("click", (event) => {
    strategy.value = event.target.value;
    translate().then(() => byId("network").focus());
  });
  byId("key-form").addEventListener("submit", (event) => {
    event.preventDefault();
    sessionStorage.setItem(KEY_ITEM, byId("key").value.trim());
    text.focus();
    translate();
  });
}

async function start() {
  const served = await Promise.all([call("languages"), call("models")]);
  if (!served[1].length) {
    throw Object.assign(new Error("No model is being served yet. Reload soon."), { status: 503 });
  }
  [languages, models] = served;
  const choices = [...sources().map((each) => [each.code, each.name]), [AUTO, "Detect language"]];
  // Into the reader's own language, if a model leads there.
  const own = withoutScript(navigator.language);
  offer(source, choices, sources().find((each) => each.targets.includes(own))?.code);
  offerChoices(own);
  listen();
  translate();
}

start().catch(report);
