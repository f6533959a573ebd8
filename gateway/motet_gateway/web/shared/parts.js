// What both pages are made of.

import { ROOT } from "./api.js";
import { html } from "./dom.js";

export const percent = (share) => `${Math.round(100 * share)}%`;
export const link = (path, text) => html("a", { href: new URL(path, ROOT).href }, text);

export const masthead = (subtitle, ...links) =>
  html(
    "header",
    {},
    html("img", { src: new URL("static/shared/icon.svg", ROOT).href, alt: "", width: 30, height: 30 }),
    html("h1", {}, "Motet"),
    html("p", {}, subtitle),
    html("nav", { "aria-label": "Pages" }, ...links),
  );

/**
 * While `busy`, a button does nothing, but keeps the focus that `disabled` would take away.
 * With `once`, it ignores the second half of a double click, which was meant for what lay there.
 */
export const button = (label, action, { busy, once, ...attributes } = {}) =>
  html(
    "button",
    {
      type: action ? "button" : "submit",
      "aria-disabled": busy ? "true" : null,
      onclick: (event) => (busy || (once && event.detail > 1) ? event.preventDefault() : action?.()),
      onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
      ...attributes,
    },
    label,
  );

export function form(attributes, action, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    action();
  }
  return html("form", { ...attributes, onsubmit }, ...children);
}

// The browser must not fill a control in, after Back or a reload, with what the state does not hold.
const control = (tag, value, change, attributes, ...children) =>
  html(
    tag,
    { autocomplete: "off", value, oninput: (event) => change(event.target.value), ...attributes },
    ...children,
  );

export const input = (value, change, attributes) => control("input", value, change, attributes);
export const textarea = (value, change, attributes) =>
  control("textarea", value, change, { dir: "auto", ...attributes });

/** Each choice is a value, or a [value, label]. */
export function select(value, change, choices, attributes) {
  const options = choices
    .map((choice) => (Array.isArray(choice) ? choice : [choice, choice]))
    .map(([value, label]) => html("option", { value, key: value }, label));
  return control("select", value, change, attributes, options);
}

export function checkbox(label, checked, change, attributes) {
  const onchange = (event) => change(event.target.checked);
  const box = html("input", { type: "checkbox", autocomplete: "off", checked, onchange, ...attributes });
  return html("label", { class: "check" }, box, label);
}

export const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

export const keyInput = (value, change) =>
  input(value, change, {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });

export const memoryInput = (value, change, attributes) =>
  input(value, change, {
    required: true,
    pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}",
    title: "Up to 64 letters from A to Z, digits, dots, dashes and underscores",
    ...attributes,
  });

/** A message, in which backticks enclose code. */
export const prose = (message) =>
  message.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));

export const problem = (message, ...more) =>
  html("p", { class: "problem", role: "alert" }, html("span", {}, prose(message)), more);
