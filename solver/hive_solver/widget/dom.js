// Making elements. Children that are strings become text, so nothing of a user's is ever read as HTML.
"use strict";

const DRAWN = ["svg", "g", "use", "circle", "path", "line", "text", "title", "polyline", "rect"];

function make(tag, attributes = {}, ...children) {
  const element = DRAWN.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

const button = (text, onclick, attributes) => make("button", { type: "button", onclick, ...attributes }, text);

// The second click of a double click may land on whatever the first has put under the pointer.
const once = (action) => (event) => event.detail > 1 || action(event);

const capitalised = (text) => text.replace(/^./, (letter) => letter.toUpperCase());

// Replaces an element's children, and keeps the keyboard's place among them.
function refill(element, children) {
  const focusable = () => [...element.querySelectorAll("button, [tabindex]")];
  const at = focusable().indexOf(document.activeElement);
  element.replaceChildren(...children);
  if (at >= 0) (focusable()[at] ?? focusable().at(-1))?.focus({ preventScroll: true });
}
