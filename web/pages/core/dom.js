// Screens describe what should be there, and `patch` makes it so, which keeps focus, scrolling and loaded
// pictures. Text only ever becomes text nodes, so nothing that anyone typed can turn into markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);

/** h("button.big", {onclick}, "Go"). A changed `key` makes a new element, which restarts its animation. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const given = rest[0]?.constructor === Object && !rest[0].tag ? rest.shift() : {};
  const flags = Object.keys(given.class ?? {}).filter((name) => given.class[name]);
  const attributes = { ...given, class: [...classes, ...flags].join(" ") || null };
  return { tag: tag || "div", attributes, children: flatten(rest) };
}

export function patch(parent, children) {
  const wanted = flatten([children]);
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index];
    if (present && fits(present, node)) return update(present, node);
    const made = create(parent, node);
    update(made, node);
    if (present) present.replaceWith(made);
    else parent.append(made);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

// What is left out keeps its place as empty text, so that its neighbours are not rebuilt when it appears.
function flatten(children) {
  return children
    .flat(Infinity)
    .map((child) => (child?.tag ? child : String(child === false ? "" : (child ?? ""))));
}

// A link that leads elsewhere is a new element, so a tap that has begun never ends on another screen.
function fits(present, node) {
  if (!node.tag) return present.nodeType === Node.TEXT_NODE;
  const before = present.described;
  const same = (name) => before[name] === node.attributes[name];
  return present.localName === node.tag && !!before && same("key") && same("href");
}

function create(parent, node) {
  if (!node.tag) return document.createTextNode("");
  const drawn = node.tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, node.tag) : document.createElement(node.tag);
}

function update(element, node) {
  if (!node.tag) {
    if (element.data !== node) element.data = node;
    return;
  }
  const before = element.described ?? {};
  patch(element, node.children);
  for (const name of Object.keys({ ...before, ...node.attributes })) {
    const value = node.attributes[name];
    if (name.startsWith("on")) element[name] = value || null;
    else if (PROPERTIES.has(name)) {
      if (element[name] !== value) element[name] = value;
    } else if (value !== before[name] && name !== "key") setAttribute(element, name, value);
  }
  element.described = node.attributes;
}

function setAttribute(element, name, value) {
  if (name === "style") element.style.cssText = value ?? "";
  else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value);
}
