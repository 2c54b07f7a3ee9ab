// On a phone a figure is too small to read. A tap shows it at its own size, and another puts it back.
document.addEventListener("click", (event) => {
  if (!event.target.matches(".cell_output img")) return;
  event.preventDefault();
  const dialog = Object.assign(document.createElement("dialog"), {className: "enlarged"});
  dialog.append(Object.assign(new Image(), {src: event.target.src, alt: event.target.alt}));
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
});
