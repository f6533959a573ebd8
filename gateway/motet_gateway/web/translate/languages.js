// What the server offers for a choice of languages. `served` has its languages and its models.

export const AUTO = "auto";

export const withoutScript = (code) => code.split("-")[0];
export const entry = (served, code) => served.languages.find((each) => each.code === code);

// `zh` is the simplified script, and as a source it is either.
export const sources = (served) =>
  served.languages.filter((each) => each.targets.length && !each.code.includes("-"));

const possibleSources = (served, source) => (source === AUTO ? sources(served) : [entry(served, source)]);

export function targets(served, source) {
  const reached = possibleSources(served, source).flatMap((each) => each.targets);
  return [...new Set(reached)].filter((code) => !code.endsWith("-Hans"));
}

/** Those of every model that the direction may need. */
export function strategies(served, source, target) {
  const to = withoutScript(target);
  const pairs = possibleSources(served, source).flatMap(({ code, via }) =>
    via?.[to] ? [`${code}-${via[to]}`, `${via[to]}-${to}`] : [`${code}-${to}`],
  );
  const used = served.models.filter(
    (each) => each.default && pairs.includes(`${each.source}-${each.target}`),
  );
  const names = new Set(["best", "fast", ...(used[0]?.strategies ?? [])]);
  return [...names].filter((name) => used.every((model) => model.strategies.includes(name)));
}

/** The draft, with each choice that the server does not offer replaced by one that it does. */
export function offered(served, draft) {
  const among = (choices, ...wanted) => wanted.find((each) => choices.includes(each)) ?? choices[0];
  // At first, into the reader's own language, if a model leads there.
  const own = withoutScript(navigator.language);
  const intoOwn = sources(served).find((each) => each.targets.includes(own))?.code;
  const source = among([...sources(served).map((each) => each.code), AUTO], draft.source, intoOwn);
  const target = among(targets(served, source), draft.target, own);
  return { ...draft, source, target, strategy: among(strategies(served, source, target), draft.strategy) };
}
