// Calls to the gateway. Whatever goes wrong becomes a Failure that a person can read.

export const ROOT = new URL("../../", import.meta.url);

export class Failure extends Error {
  /** `status` is 0 if no answer came. `wait` is the seconds that the server asks for. */
  constructor(message, status = 0, wait = 0) {
    super(message);
    Object.assign(this, { status, wait });
  }

  get mayPass() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

/** `body` is a form, or else is sent as JSON. */
export async function call(path, { method, body, key, seconds = 15, signal } = {}) {
  const headers = key ? { Authorization: `Bearer ${asBytes(key)}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), 1000 * seconds);
  signal?.addEventListener("abort", () => request.abort());
  let reply, text;
  try {
    method ??= body ? "POST" : "GET";
    reply = await fetch(new URL(path, ROOT), { method, headers, body, signal: request.signal });
    text = await reply.text();
  } catch {
    throw new Failure(
      request.signal.aborted
        ? `The request timed out: the server did not answer within ${Math.round(seconds)} seconds.`
        : "The server cannot be reached.",
    );
  } finally {
    clearTimeout(timer);
  }
  const content = parsed(text);
  if (reply.ok && content !== undefined) return content;
  const message = content?.error ?? `the server's answer cannot be read (status ${reply.status})`;
  throw new Failure(plainly(message), reply.status, Number(reply.headers.get("Retry-After")) || 0);
}

/** A header holds bytes, so a key goes as UTF-8, as it does from a shell. */
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

function parsed(text) {
  try {
    return text ? JSON.parse(text) : null;
  } catch {
    return undefined; // a proxy's own page
  }
}

/** The API writes for programmers. This drops their part, and makes a sentence of the rest. */
function plainly(message) {
  const invalid = /^(.*), at `\$(?:.*\.)?([^.]*)`: \/docs /s.exec(message);
  const text = invalid
    ? invalid[1].replace(/^(Input|String|Value|Field)\b|^/, (word) => `“${invalid[2]}”${word ? "" : ": "}`)
    : message.replace(/[:,]? (and )?(GET |\/docs ).*/s, "");
  // Only a plain word takes a capital: the first may be a name, such as zh-en.
  const sentence = text.replace(
    /^(an?|the|this|that|there|no|every|admin|without|pages)\b(?!-)/,
    capitalised,
  );
  return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
}

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
