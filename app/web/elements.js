// Every node is made here. Strings become text nodes, so no name or question is ever parsed as HTML.

/** `tag` may carry classes: "li.lane.answer". Children may be nested in arrays; falsy ones are left out. */
export function element(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) node.style.setProperty(key, value); // the CSP forbids style attributes
    else node.setAttribute(key, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const link = (label, onclick, attributes = {}) => element("button.link", { type: "button", onclick, ...attributes }, label);

export const failureLine = (...message) => element("p.failure", { role: "alert" }, message);

/** The server's messages mark commands as Markdown does. */
export const withCode = (text) => text.split("`").map((part, n) => (n % 2 ? element("code", {}, part) : part));

/** `draw(false)`, above a button that swaps it for `draw(true)` and back. */
export function expandable(draw, label) {
  let expanded = false;
  let drawn = draw(expanded);
  if (!label) return drawn;
  const button = link(label, toggle, { "aria-expanded": false });

  function toggle() {
    expanded = !expanded;
    drawn.replaceWith((drawn = draw(expanded)));
    button.textContent = expanded ? "Show fewer" : label;
    button.ariaExpanded = expanded;
    if (!expanded) button.scrollIntoView({ block: "nearest" });
  }

  return [drawn, button];
}
