// Describes elements, and brings the page in line with a description. Nodes that stay are kept, so a
// redraw never takes away focus, typed text, an open menu or an open section. Strings only ever become text.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Props */
/** @typedef {{tag: string, props: Props, children: Content[]}} Description */
/** @typedef {Description | string | false | null | undefined | ContentList} Content */
/** @typedef {Content[]} ContentList */

/** What a person can change by hand, and handlers, are properties. The rest are attributes. */
const PROPERTY = /^(value|checked|open|on\w+)$/;

/** @type {WeakMap<Node, {identity: string, props: Props}>} */
const drawn = new WeakMap();

/**
 * @param {string} tag
 * @param {Props} props `key` names the element among its siblings; without it, its position does.
 * @param {Content[]} children
 * @returns {Description}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children };
}

/**
 * A button is known by its label, so one that has focus never turns into another.
 * @param {string} label
 * @param {(() => unknown) | "submit"} action
 * @param {Props} props
 */
export function button(label, action, props = {}) {
  const behaviour = action === "submit" ? { type: "submit" } : { type: "button", onclick: () => action() };
  return h("button", { key: label, ...behaviour, ...props }, label);
}

/**
 * Acts on the click of its submit button, which Enter also causes, and never really submits: Firefox
 * would offer to save the pairing token as a password.
 * @param {(fields: FormData) => unknown} submit
 * @param {Props} props
 * @param {Content[]} children
 */
export function form(submit, props, ...children) {
  /** @param {Event} event */
  const onclick = (event) => {
    if (!(event.target instanceof HTMLButtonElement) || event.target.type !== "submit") return;
    event.preventDefault();
    submit(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)));
  };
  return h("form", { autocomplete: "off", onclick, ...props }, ...children);
}

/**
 * @param {Element} parent
 * @param {Content} content
 */
export function draw(parent, content) {
  const wanted = new Map(identify(content, ""));
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const identity = drawn.get(node)?.identity ?? "";
    if (wanted.has(identity)) kept.set(identity, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [identity, child] of wanted) {
    const node = kept.get(identity) ?? (typeof child === "string" ? new Text() : document.createElement(child.tag));
    if (typeof child !== "string") update(/** @type {Element} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
    drawn.set(node, { identity, props: typeof child === "string" ? {} : child.props });
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Content} content
 * @param {string} position
 * @returns {[string, Description | string][]}
 */
function identify(content, position) {
  if (!content) return [];
  if (Array.isArray(content)) return content.flatMap((child, index) => identify(child, `${position}.${index}`));
  if (typeof content === "string") return [[`text${position}`, content]];
  return [[`${content.tag} ${content.props.key ?? position}`, content]];
}

/**
 * Writes only what differs from the last description, which leaves the person's own changes alone.
 * @param {Element} element
 * @param {Description} description
 */
function update(element, { props, children }) {
  // Children come first: a select takes no value until it has the option.
  draw(element, children);
  const before = drawn.get(element)?.props ?? {};
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "key" || value === before[name]) continue;
    if (PROPERTY.test(name)) Reflect.set(element, name, value ?? null);
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}
