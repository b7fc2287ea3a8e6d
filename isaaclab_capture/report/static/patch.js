// Changing what is on show in place, so that a live run's changes cost neither the focus nor a selection.
"use strict";

/** Make `old` like `fresh`. A node that stays keeps its listeners, which therefore must not hold on to data. */
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.chart || fresh.chart) return old.replaceWith(fresh);
  if (old.isEqualNode(fresh) && !fresh.querySelector?.(".chart")) return;
  if (fresh.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  const names = new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()]);
  names.delete("open"); // the user's to choose
  for (const name of names) {
    if (name === "style") old.style.cssText = fresh.style.cssText; // a served page may set no style attribute
    else if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  patchChildren(old, [...fresh.childNodes]);
}

function patchChildren(node, fresh) {
  const old = [...node.childNodes];
  fresh.forEach((child, index) => (old[index] ? patch(old[index], child) : node.append(child)));
  for (const child of old.slice(fresh.length)) child.remove();
}

/** Like `setChildren`. A slot that is empty keeps its place, so that those after it stay what they are. */
function patchSlots(node, ...slots) {
  patchChildren(node, slots.map((slot) => slot || document.createComment("")));
}
