// A slider without a kernel: show the picture that was drawn beforehand for its position.
document.addEventListener("input", (event) => {
  const slider = event.target.closest(".frames");
  if (!slider) return;
  let shown = 0;
  for (const input of slider.querySelectorAll("input")) {
    const labels = input.dataset.labels.split("\n");
    shown = shown * labels.length + input.valueAsNumber;
    input.nextElementSibling.value = labels[input.valueAsNumber];
    input.setAttribute("aria-valuetext", labels[input.valueAsNumber]);
  }
  slider.querySelectorAll(".frame").forEach((frame, place) => (frame.hidden = place !== shown));
});
