// A page is a function from its state to a description of elements. `mount` keeps the document in
// step with that, and changes only what differs, so focus and selection survive.
// A string among the children is always text, never markup.

const SVG = "http://www.w3.org/2000/svg";
const NOT_ATTRIBUTES = new Set(["key", "after", "autofocus", "value", "checked"]);

/**
 * Besides attributes, an element can have `on…` handlers, a `key` that tells it from its siblings,
 * and `after`, which is called with it once the document is up to date.
 */
export const html = (tag, attributes, ...children) => ({ tag, attributes, children });
export const svg = (tag, attributes, ...children) => ({ tag, attributes, children, space: SVG });

/** Renders the page, and returns the one function that changes its state. */
export function mount(state, view) {
  let isDue = false;

  function render() {
    isDue = false;
    const focused = document.activeElement;
    const around = [...document.querySelectorAll("[tabindex='-1']:focus-within")];
    const afterwards = [];
    patchChildren(document.body, view(state), afterwards);
    if (!focused.isConnected) around.findLast((each) => each.isConnected)?.focus({ preventScroll: true });
    for (const call of afterwards) call();
  }

  function update(changes) {
    Object.assign(state, changes);
    if (!isDue) queueMicrotask(render);
    isDue = true;
  }

  update({});
  return update;
}

/** Reuses a description while its arguments are the same, which also spares comparing it. */
export function memoized(describe) {
  let [last, result] = [null, null];
  return (...given) => {
    if (!last?.every((each, at) => each === given[at])) [last, result] = [given, describe(...given)];
    return result;
  };
}

const described = new WeakMap();
const childrenByKey = new WeakMap();

/** Each child under its key, or else its place: one that comes or goes moves no other. */
function* keyed(children, path = "") {
  for (const [at, child] of children.entries()) {
    if (Array.isArray(child)) yield* keyed(child, `${path}${at}.`);
    else if (child) yield [`${path} ${child.tag} ${child.attributes?.key ?? at}`, child];
  }
}

function patchChildren(parent, children, afterwards) {
  const [wanted, nodes] = [new Map(keyed(children)), childrenByKey.get(parent) ?? new Map()];
  childrenByKey.set(parent, nodes);
  for (const [key, node] of nodes) {
    if (!wanted.has(key) && nodes.delete(key)) node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    if (!nodes.has(key)) nodes.set(key, create(child, afterwards));
    const node = nodes.get(key);
    if (child.tag) patch(node, child, afterwards);
    else if (node.data !== child) node.data = child;
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function create({ tag, space, attributes }, afterwards) {
  if (!tag) return new Text();
  const element = space ? document.createElementNS(space, tag) : document.createElement(tag);
  if (attributes.autofocus) afterwards.push(() => element.focus());
  return element;
}

function patch(element, description, afterwards) {
  const old = described.get(element);
  if (old === description) return;
  described.set(element, description);
  const { attributes } = description;
  const { after, value, checked } = attributes;
  for (const name of Object.keys({ ...old?.attributes, ...attributes })) {
    if (!NOT_ATTRIBUTES.has(name) && attributes[name] !== old?.attributes[name])
      set(element, name, attributes[name]);
  }
  patchChildren(element, description.children, afterwards);
  // After the children, since a select needs its options.
  if (value !== undefined && element.value !== String(value)) element.value = value;
  if (checked !== undefined) element.checked = checked;
  if (after) afterwards.push(() => after(element));
}

function set(element, name, value) {
  if (name.startsWith("on")) listen(element, name.slice(2), value);
  else if (name === "style")
    element.style.cssText = value ?? ""; // the pages' policy bars the attribute
  else if (value === undefined || value === null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

const handlers = new WeakMap();

function listen(element, type, handler) {
  const own = handlers.get(element) ?? {};
  element.removeEventListener(type, own[type]);
  element.addEventListener(type, handler);
  handlers.set(element, { ...own, [type]: handler });
}
