// The page is described anew at each change, and this brings the document into line with that. Text only ever becomes
// text nodes, whoever wrote it.

/** @typedef {{tag: string, props: Record<string, any>, children: any[]}} View */

const PROPERTIES = /^(on|value$)/;
const drawn = new WeakMap();

/**
 * `props` are attributes, handlers, a `key` among siblings, and `after`, which is given the element once the whole page
 * has been drawn. A child that is false, null or empty is left out, and keeps its siblings' places.
 * @returns {View}
 */
export const h = (tag, props = {}, ...children) => ({ tag, props, children: children.flat() });

function setProps(node, props, before) {
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name] ?? null;
    if (PROPERTIES.test(name)) {
      if (node[name] !== value) node[name] = value;
    } else if (value !== before[name] && name !== "key" && name !== "after") {
      if (value === null || value === false) node.removeAttribute(name);
      else node.setAttribute(name, value);
    }
  }
}

function patch(parent, views, afterwards) {
  const keyed = views.map((view, index) => [view?.props?.key ?? view?.props?.id ?? `${view?.tag} ${index}`, view]);
  const wanted = new Map(keyed.filter(([, view]) => view || view === 0).map(([key, view]) => [key, view]));
  const old = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.key, node]));
  for (const [key, node] of old) if (!wanted.has(key)) node.remove();
  let next = parent.firstChild;
  for (const [key, view] of wanted) {
    const node = old.get(key) ?? (view.tag ? document.createElement(view.tag) : new Text());
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (view.tag) {
      patch(node, view.children, afterwards);
      setProps(node, view.props, drawn.get(node)?.props ?? {});
      if (view.props.after) afterwards.push(() => view.props.after(node));
    } else if (node.data !== String(view)) {
      node.data = view;
    }
    drawn.set(node, { key, props: view.props });
  }
}

export function render(parent, views) {
  const afterwards = [];
  patch(parent, views, afterwards);
  afterwards.forEach((work) => work());
}

/** A function that does its work again only when its arguments differ from the last. */
export function remembering(work) {
  let last;
  return (...given) => {
    if (!last?.given.every((value, index) => value === given[index])) last = { given, answer: work(...given) };
    return last.answer;
  };
}

const painters = new WeakMap();

/** `paint` is given a cleared pen that draws in CSS pixels, its size and `inputs`, whenever any of those change. */
export function canvas(props, paint, ...inputs) {
  const after = (node) => {
    const repaint = (width, height, density, _isDark, ...inputs) => {
      [node.width, node.height] = [width * density, height * density];
      const pen = node.getContext("2d");
      pen.scale(density, density);
      if (width && height) paint({ pen, width, height }, ...inputs);
    };
    if (!painters.has(node)) painters.set(node, remembering(repaint));
    painters.get(node)(node.clientWidth, node.clientHeight, devicePixelRatio, darkScheme.matches, ...inputs);
  };
  return h("canvas", { role: "img", ...props, after });
}

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
