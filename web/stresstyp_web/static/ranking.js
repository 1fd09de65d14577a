// Reorders the playground's constraints in place, by their buttons or by dragging.
"use strict";

for (const list of document.querySelectorAll("ol.ranking")) {
  const changed = () => list.dispatchEvent(new Event("input", { bubbles: true }));

  // The neighbour is moved, not the item, so that the item keeps the focus or the pointer.
  function move(item, upwards) {
    const neighbour = upwards ? item.previousElementSibling : item.nextElementSibling;
    if (neighbour) upwards ? item.after(neighbour) : item.before(neighbour);
    return neighbour;
  }

  list.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    event.preventDefault();
    if (move(button.closest("li"), "up" in button.dataset)) changed();
    button.scrollIntoView({ block: "nearest" });
  });

  for (const grip of list.querySelectorAll(".grip")) {
    const item = grip.closest("li");
    grip.hidden = false;
    grip.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      grip.setPointerCapture(event.pointerId);
      item.classList.add("dragged");
    });
    grip.addEventListener("pointermove", ({ pointerId, clientY }) => {
      if (!grip.hasPointerCapture(pointerId)) return;
      const middle = (other) => other && other.getBoundingClientRect().top + other.offsetHeight / 2;
      while (item.previousElementSibling && clientY < middle(item.previousElementSibling)) move(item, true);
      while (item.nextElementSibling && clientY > middle(item.nextElementSibling)) move(item, false);
    });
    grip.addEventListener("lostpointercapture", () => {
      item.classList.remove("dragged");
      changed();
    });
  }
}
