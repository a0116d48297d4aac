// Users' text enters the page only as text nodes.

export function find<Found extends Element>(
  selector: string,
  type: new () => Found,
  within: ParentNode = document,
): Found {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page lacks ${selector}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function makeButton(className: string, onClick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const button = Object.assign(make("button", className, ...children), { type: "button" });
  button.addEventListener("click", onClick);
  return button;
}
