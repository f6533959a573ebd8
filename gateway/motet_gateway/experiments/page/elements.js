// Strings become text nodes, so what users wrote is never read as markup.

export const byId = (id) => document.getElementById(id);

export function html(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function fillTable(table, header, rows) {
  const row = (tag, cells) => html("tr", ...cells.map((cell) => html(tag, cell)));
  table.replaceChildren(
    html("thead", row("th", header)),
    html("tbody", ...rows.map((cells) => row("td", cells))),
  );
}
